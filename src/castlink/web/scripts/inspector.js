// The confidence and evidence behind whatever is selected, or else behind the names on screen.

function identity(person, portrait, ...details) {
  const caption = html("small", {}, details.filter(Boolean).join(" · "));
  return html("div", { class: "identity" }, avatar(person, portrait), html("span", {}, nameText(person), caption));
}

function confidenceMeter(confidence) {
  const bar = html("span", { class: "meter" }, html("i", { style: `width: ${confidence * 100}%` }));
  return html("div", { class: "measure sure" }, html("span", {}, "Confidence"), bar, html("b", {}, percent(confidence)));
}

function evidenceRows(evidence) {
  const largest = Math.max(...evidence.map(({ weight }) => Math.abs(weight))) || 1;
  return evidence.map(({ cue, weight }) => {
    // On a square-root scale, one overwhelming cue leaves the others visible.
    const size = Math.abs(weight);
    const bar = html("i", { class: weight < 0 && "against", style: `width: ${50 * Math.sqrt(size / largest)}%` });
    const amount = `${weight < 0 ? "−" : "+"}${size.toFixed(size < 10 ? 1 : 0)}`;
    const cells = [html("span", { title: cue }, cue), html("span", { class: "balance" }, bar), html("b", {}, amount)];
    return html("div", { class: "measure" }, cells);
  });
}

const during = ({ start, end }) => `${clockText(start)}–${clockText(end)}`;
const article = (person, ...children) => html("article", { style: tint(person) }, ...children);

const DETAILS = {
  track(id) {
    const track = tracksById.get(id);
    const person = personOf(track);
    const heading = identity(person, track.portrait, !track.picture && during(track), `track ${id}`);
    return article(person, heading, confidenceMeter(track.confidence), evidenceRows(track.evidence));
  },

  line(index) {
    const line = data.lines[index];
    const person = speakerOf(line);
    const origin = data.passages[line.element] && "from a speech in the script";
    const heading = identity(person, undefined, during(line), line.off_screen && "off screen", origin);
    return article(person, heading, html("q", { dir: "auto" }, line.text), confidenceMeter(line.confidence));
  },

  mention(index) {
    const mention = data.mentions[index];
    const [person, track] = [personOf(mention), tracksById.get(mention.track)];
    const heading = identity(person, mentionFace(mention), mention.kind, track && `seen at ${clockText(track.start)}`);
    return article(person, heading, html("q", { dir: "auto" }, mention.text), confidenceMeter(mention.confidence));
  },

  person(key) {
    const person = peopleByKey.get(key);
    const { aliases = [], gender } = data.cast.find(({ name }) => name === person.name) ?? {};
    const figures = Object.entries({
      "On screen": person.screenTime && clockText(Math.ceil(person.screenTime)),
      Speaking: person.speakingTime && clockText(Math.ceil(person.speakingTime)),
      Faces: person.tracks.length,
      Lines: person.lines,
      Mentions: person.mentions,
    }).flatMap(([what, figure]) => (figure ? [html("dt", {}, what), html("dd", {}, figure)] : []));
    return article(person, identity(person, undefined, gender, aliases.join(", ")), html("dl", {}, figures));
  },
};

function severalFaces(ids) {
  const faces = ids.slice(0, 15).map((id) => tracksById.get(id));
  const avatars = faces.map((track) => avatar(personOf(track), track.portrait));
  return html("article", {}, html("b", {}, count(ids.length, "face")), html("div", { class: "several" }, avatars));
}

function inspected() {
  if (selection) return selection;
  if (!byId("player")) return { ids: [] };
  if (data.tracks.length) return { kind: "track", ids: tracksNow().map(({ id }) => id) };
  return { kind: "line", ids: linesNow().map((line) => data.lines.indexOf(line)) };
}

parts.push(() => {
  const title = html("h2");
  const close = html("button", { class: "plain", "aria-label": "Clear the selection", onclick: () => select() }, "✕");
  const details = html("div", { id: "details" });
  byId("inspector").append(html("div", { class: "title" }, title, close), details);

  let shown;
  const draw = () => {
    const { kind, ids } = inspected();
    const signature = JSON.stringify([Boolean(selection), kind, ids]);
    if (signature === shown) return;
    shown = signature;
    close.hidden = !selection;
    title.textContent = selection ? "Selected" : ({ track: "On screen", line: "Speaking" }[kind] ?? "Details");
    if (!ids.length) details.replaceChildren(html("p", { class: "hint" }, "Click any name to see what it rests on."));
    else details.replaceChildren(...(selected("track").length > 1 ? [severalFaces(ids)] : ids.map(DETAILS[kind])));
  };
  on("data", () => {
    shown = null;
    draw();
  });
  on("select", draw);
  on("time", draw);
  document.addEventListener("keydown", (event) => event.key === "Escape" && isShortcut(event) && select());
});
