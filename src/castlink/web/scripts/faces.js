// A grid of faces for each person.

const FACE_ORDERS = {
  "Least sure first": (one, other) => one.confidence - other.confidence,
  "In order of time": (one, other) => one.start - other.start,
};

/** Shift takes in the faces up to this one; Ctrl or Cmd adds or drops it. */
function pickFace(event, track) {
  const ids = selected("track");
  const siblings = [...event.currentTarget.closest(".grid").querySelectorAll(".tile")].map((tile) => tile.trackId);
  const [anchor, here] = [siblings.indexOf(ids[0]), siblings.indexOf(track.id)];
  if (event.shiftKey && anchor >= 0) {
    select("track", ...new Set([ids[0], ...siblings.slice(Math.min(anchor, here), Math.max(anchor, here) + 1)]));
  } else if (event.ctrlKey || event.metaKey) {
    select("track", ...(ids.includes(track.id) ? ids.filter((id) => id !== track.id) : [...ids, track.id]));
  } else visitTrack(track);
}

function faceTile(track) {
  const person = personOf(track);
  const place = track.picture ? "" : ` at ${clockText(track.start)}`;
  const tile = html(
    "button",
    {
      class: track.confidence < DOUBTFUL ? "tile doubtful" : "tile",
      title: `${person.label}${place}, ${percent(track.confidence)}`,
      onclick: (event) => pickFace(event, track),
    },
    avatar(person, track.portrait),
    html("small", {}, percent(track.confidence)),
  );
  return Object.assign(tile, { trackId: track.id });
}

function showTiles(grid, tracks) {
  const signature = ({ id, name, stranger, confidence }) => [id, name, stranger, percent(confidence)];
  showLongList(grid, tracks, signature, faceTile);
}

function markSelectedTiles() {
  const ids = new Set(selected("track"));
  for (const tile of document.querySelectorAll(".tile")) tile.classList.toggle("selected", ids.has(tile.trackId));
}

parts.push(() => {
  const sections = html("div");
  const options = Object.keys(FACE_ORDERS).map((name) => html("option", {}, name));
  const order = html("select", { "aria-label": "Order of the faces", onchange: draw }, options);
  order.selectedIndex = data.review ? 0 : 1;
  byId("faces").append(order, sections);

  function draw() {
    const people = data.people.filter((person) => person.tracks.length);
    showItems(sections, people, ({ key }) => key, () => html("section", {}, html("div"), html("div", { class: "grid" })));
    people.forEach((person, index) => {
      const [heading, grid] = sections.children[index].children;
      showItems(heading, [person], () => [person.portrait, presenceText(person)], personButton);
      showTiles(grid, person.tracks.map((id) => tracksById.get(id)).sort(FACE_ORDERS[order.value]));
    });
    markSelectedTiles();
  }
  drawWhenOpen("faces", draw);
  on("select", markSelectedTiles);
});
