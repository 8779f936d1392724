// What can be done to the selection, and the buttons that do it.

/** The first nine people keep their numbers while corrections reorder the cast. */
let numberedNames = [];

function renumber() {
  const names = presentNames();
  const spare = names.filter((name) => !numberedNames.includes(name));
  const kept = numberedNames.map((name) => (names.includes(name) ? name : spare.shift()));
  numberedNames = [...kept, ...spare].slice(0, 9);
}

/** The edit that gives `name` to the selection. To name a stranger is to name all of the stranger's faces. */
function namingEdit({ kind, ids }, name) {
  if (kind === "track") return { type: "name_tracks", ids, name };
  if (kind !== "person") return { type: `name_${kind}`, index: ids[0], name };
  const person = peopleByKey.get(ids[0]);
  return person.name ? { type: "rename", old: person.name, new: name } : { type: "name_tracks", ids: person.tracks, name };
}

async function giveName(name, target = selection) {
  const edit = namingEdit(target, name);
  const what = edit.ids ? count(edit.ids.length, "face") : `The ${target.kind}`;
  const summary = `${edit.old ?? what} ${edit.ids?.length > 1 ? "are" : "is"} now ${name ?? "unknown"}.`;
  if (edit.old && edit.old === name) return;
  if ((await answering(() => correct(edit, summary))) && target.kind === "person") {
    const key = personKey({ name });
    if (peopleByKey.has(key)) select("person", key);
  }
}

async function askForName() {
  const target = selection;
  const renamed = target.kind === "person" && peopleByKey.get(target.ids[0]).name;
  const revision = data.review.revision;
  const name = renamed
    ? await pickName(`Rename ${renamed}, or merge with somebody`, { known: "merge", fresh: "rename" })
    : await pickName("Who is this?", { known: "", fresh: "new person" });
  if (name && revision !== data.review.revision) toast("The result changed meanwhile. Try again.", { failed: true });
  else if (name) giveName(name, target);
}

const markFalse = () => {
  const { ids } = selection;
  return answering(() => correct({ type: "mark_false", ids }, `Removed ${count(ids.length, "false face")}.`));
};

const undo = () => correct({ type: "undo" }, "Undone.");

/** The names that the selected things have now. */
function selectedNames() {
  const nameOf = {
    track: (id) => tracksById.get(id).name,
    line: (index) => data.lines[index].speaker,
    mention: (index) => data.mentions[index].name,
  }[selection.kind];
  return [...new Set(selection.ids.map(nameOf))];
}

function availableActions() {
  if (!selection) return [];
  if (selection.kind === "person") {
    const { name, stranger } = peopleByKey.get(selection.ids[0]);
    return name || stranger ? [{ key: "n", label: name ? "Rename or merge…" : "Name…", run: askForName }] : [];
  }
  const names = selectedNames();
  return [
    names.length === 1 && { key: "y", label: "Right", run: () => giveName(names[0]) },
    { key: "n", label: "Name…", run: askForName },
    { key: "u", label: "Unknown", run: () => giveName(null) },
    selection.kind === "track" && { key: "x", label: "Not a face", run: markFalse },
  ].filter(Boolean);
}

/** A number names a face, a line or a mention. It never merges people, which one slip should not do. */
function numberActions() {
  if (!selection || selection.kind === "person") return [];
  return numberedNames.flatMap((name, index) => {
    const person = personOf({ name });
    const label = [avatar(person), html("bdi", {}, name)];
    return name ? { key: String(index + 1), label, run: () => giveName(name) } : [];
  });
}

function actionButton({ key, label, run }) {
  const attributes = { class: key === "y" ? "action first" : "action", "aria-keyshortcuts": key, onclick: () => run() };
  return html("button", attributes, label, html("kbd", { "aria-hidden": "true" }, key.toUpperCase()));
}

parts.push(() => {
  const bar = html("div", { class: "actions", hidden: "" });
  byId("inspector").append(bar);
  byId("undo").addEventListener("click", undo);
  on("data", renumber);
  on("select", () => {
    bar.replaceChildren(...availableActions().map(actionButton));
    bar.hidden = !bar.children.length;
  });
});
