// A dialog in which a name is typed or picked.

const knownNames = () => [...new Set([...data.people, ...data.cast].map(({ name }) => name).filter(Boolean))];

/** The known names that hold the typed text, the closest first, and then the text itself if it is new. */
function nameChoices(typed) {
  const wanted = typed.toLowerCase();
  const closeness = (name) => Number(name.toLowerCase() === wanted) + Number(name.toLowerCase().startsWith(wanted));
  const names = knownNames().filter((name) => name.toLowerCase().includes(wanted));
  names.sort((one, other) => closeness(other) - closeness(one));
  return !typed || names.includes(typed) ? names : [...names, typed];
}

/** Resolve to the chosen name, or to null. `notes` says what a known name and a new one will do. */
function pickName(title, notes) {
  const [dialog, field, list] = ["picker", "picker-text", "picker-choices"].map(byId);
  let choices;
  let active;

  function highlight(index) {
    active = clamp(index, 0, choices.length - 1);
    [...list.children].forEach((option, place) => (option.ariaSelected = String(place === active)));
    list.children[active]?.scrollIntoView({ block: "nearest" });
    field.setAttribute("aria-activedescendant", `choice-${active}`);
  }

  return new Promise((resolve) => {
    const finish = (name) => {
      dialog.close();
      resolve(name);
    };
    field.oninput = () => {
      const known = new Set(knownNames());
      choices = nameChoices(field.value.trim());
      const options = choices.map((name, index) => {
        const person = known.has(name) ? personOf({ name }) : { label: name, colour: colourOf(null) };
        const note = html("small", {}, known.has(name) ? notes.known : notes.fresh);
        const attributes = { id: `choice-${index}`, role: "option", onclick: () => finish(name) };
        return html("div", attributes, known.has(name) && avatar(person), nameText(person), note);
      });
      list.replaceChildren(...options);
      highlight(0);
    };
    field.onkeydown = (event) => {
      const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
      if (event.isComposing) return;
      if (step) highlight(active + step);
      else if (event.key === "Enter" && choices.length) finish(choices[active]);
      else return;
      event.preventDefault();
    };
    dialog.oncancel = () => resolve(null);
    dialog.closedBy = "any";
    byId("picker-title").textContent = title;
    field.value = "";
    dialog.showModal();
    field.oninput();
  });
}
