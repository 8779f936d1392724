// The page's state, and the events by which its parts follow it: "data", "select", "time", "seek" and "play".

const listeners = {};
const on = (event, listener) => (listeners[event] ??= []).push(listener);
const emit = (event) => listeners[event]?.forEach((listener) => listener());

/** Each part of the page adds the function that sets it up. */
const parts = [];

let data;
let tracksById;

/** Nothing, or {kind, ids}: the ids of tracks, the indices of lines or mentions, or the keys of people. */
let selection = null;

function setData(next) {
  data = next;
  for (const track of data.tracks) Object.assign(track, { start: track.times[0], end: track.times.at(-1) });
  tracksById = new Map(data.tracks.map((track) => [track.id, track]));
  indexPeople();
  const exists = { track: (id) => tracksById.has(id), person: (key) => peopleByKey.has(key) }[selection?.kind];
  if (exists && !selection.ids.every(exists)) selection = null;
}

function select(kind, ...ids) {
  selection = kind && ids.length ? { kind, ids } : null;
  emit("select");
}

const selected = (kind) => (selection?.kind === kind ? selection.ids : []);
const hasPictures = () => data.tracks.some((track) => track.picture);

/** Select a track, and go to the middle of it. */
function visitTrack(track) {
  select("track", track.id);
  clock.seek(track.times[track.times.length >> 1]);
}

function visitLine(index) {
  select("line", index);
  clock.seek(data.lines[index].start);
}

function visitMention(index) {
  select("mention", index);
  const track = tracksById.get(data.mentions[index].track);
  const passage = data.passages.find(({ runs }) => runs.some(([, mention]) => mention === index));
  const time = track ? track.times[track.times.length >> 1] : passage?.start;
  if (typeof time === "number") clock.seek(time);
}
