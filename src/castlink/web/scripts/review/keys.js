// Reviewing by keyboard.

function openTiles() {
  if (!isOpen("questions")) openTab("faces");
  return [...byId(isOpen("questions") ? "questions" : "faces").querySelectorAll(".tile")];
}

function stepThroughFaces(step, extend) {
  const [tiles, ids] = [openTiles(), selected("track")];
  const here = tiles.findIndex(({ trackId }) => trackId === ids.at(-1));
  const tile = tiles[here < 0 ? 0 : here + step];
  if (!tile) return;
  if (!extend) visitTrack(tracksById.get(tile.trackId));
  else select("track", ...(ids.includes(tile.trackId) ? ids.slice(0, -1) : [...ids, tile.trackId]));
  tile.scrollIntoView({ block: "nearest" });
}

function visitPerson(index) {
  if (!data.people[index]) return;
  openTab("timelines");
  select("person", data.people[index].key);
  byId("timelines").querySelector(".who.selected")?.scrollIntoView({ block: "nearest" });
}

function stepSelection(step, extend) {
  const [id] = selection?.ids ?? [];
  if (selection?.kind === "line") visitLine(clamp(id + step, 0, data.lines.length - 1));
  else if (selection?.kind === "mention") visitMention(clamp(id + step, 0, data.mentions.length - 1));
  else if (selection?.kind === "person") visitPerson(data.people.findIndex(({ key }) => key === id) + step);
  else if (data.tracks.length) stepThroughFaces(step, extend);
}

/** The first mention from the current passage on. */
function mentionNow() {
  const runs = data.passages.slice(Math.max(passageNow(), 0)).flatMap((passage) => passage.runs);
  return runs.find(([, index]) => index !== null)?.[1] ?? data.mentions.length - 1;
}

const goTo = (panel, items, visit) => () => {
  if (!items().length) return;
  openTab(panel);
  visit();
};

const KEYS = {
  q: goTo("questions", queue, askNext),
  f: goTo("faces", () => data.tracks, () => {
    const person = peopleByKey.get(selected("person")[0]);
    const tile = openTiles().find(({ trackId }) => (person?.tracks ?? selected("track")).includes(trackId));
    (tile ?? openTiles()[0]).scrollIntoView({ block: "nearest" });
    visitTrack(tracksById.get((tile ?? openTiles()[0]).trackId));
  }),
  c: () => visitPerson(0),
  l: goTo("lines", () => data.lines, () => visitLine(Math.max(lastBegun(data.lines), 0))),
  m: goTo("script", () => data.mentions, () => visitMention(mentionNow())),
  j: (event) => stepSelection(1, event.shiftKey),
  k: (event) => stepSelection(-1, event.shiftKey),
  z: (event) => event.repeat || undo(),
  "?": () => byId("keys").showModal(),
};

parts.push(() => {
  byId("keys").closedBy = "any";
  byId("show-keys").addEventListener("click", KEYS["?"]);
  document.addEventListener("keydown", (event) => {
    if (!isShortcut(event)) return;
    const pressed = event.key.toLowerCase();
    const action = [...availableActions(), ...numberActions()].find(({ key }) => key === pressed);
    if (!action && !KEYS[pressed]) return;
    event.preventDefault();
    // A key that is held down must not answer the questions that follow.
    if (!action) KEYS[pressed](event);
    else if (!event.repeat) action.run();
  });
});
