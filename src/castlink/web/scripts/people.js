// How a person looks wherever they turn up: one colour, one face, one name.

const HUES = [250, 35, 150, 320, 85, 200, 5, 285, 120, 60];
const DOUBTFUL = 0.6; // a name below this confidence is drawn dashed

// A name keeps its colour while corrections reorder the cast.
const colours = new Map();
let peopleByKey;

const personKey = ({ name, stranger }) => (name ? `name ${name}` : `stranger ${stranger ?? ""}`);

function indexPeople() {
  for (const person of data.people) {
    const portrait = tracksById.get(person.face)?.portrait;
    Object.assign(person, { key: personKey(person), colour: colourOf(person.name), portrait });
  }
  peopleByKey = new Map(data.people.map((person) => [person.key, person]));
}

function colourOf(name) {
  if (!name) return "oklch(0.74 0.015 260)";
  if (!colours.has(name)) {
    const round = Math.floor(colours.size / HUES.length);
    const hue = HUES[colours.size % HUES.length] + 17 * round;
    colours.set(name, round % 2 ? `oklch(0.83 0.09 ${hue})` : `oklch(0.75 0.14 ${hue})`);
  }
  return colours.get(name);
}

/** The person of anything with a `name`, and perhaps a `stranger`. */
function personOf(named) {
  const [key, name] = [personKey(named), named.name];
  return peopleByKey.get(key) ?? { key, name, label: name ?? "Unknown", colour: colourOf(name) };
}

/** The names of those who are seen or heard. A clip's script may mention many more. */
function presentNames() {
  const named = data.people.filter(({ name }) => name);
  const present = named.filter(({ tracks, lines }) => tracks.length + lines > 0);
  return (present.length ? present : named).map(({ name }) => name);
}

const speakerOf = ({ speaker }) => personOf({ name: speaker });
const tint = (person) => `--person: ${person.colour}`;

function initials({ name, stranger }) {
  if (!name) return stranger?.match(/\d+$/)?.[0] ?? "?";
  const words = name.match(/[\p{L}\p{N}]+/gu) ?? [name];
  const letters = words.length > 1 ? [[...words[0]][0], [...words.at(-1)][0]] : [...words[0]].slice(0, 2);
  return letters.join("");
}

/** A face over the person's initials, which show when there is no picture. */
function avatar(person, portrait = person.portrait) {
  // A background loads only when it is drawn. The address is percent-encoded, so it holds no quote.
  const style = portrait ? `${tint(person)}; --face: url("${portrait}")` : tint(person);
  return html("span", { class: "avatar", style, "data-initials": initials(person), "aria-hidden": "true" });
}

const nameText = (person) => html("bdi", { class: "name", style: tint(person) }, person.label);
