// The ambiguity network: two people are linked as far as the text offers both names for the same faces.

const NETWORK_PEOPLE = 12; // more than this around a circle cannot be read
const NETWORK_PAIRS = 8;

function networkDrawing(people, links) {
  const places = new Map(
    people.map((person, index) => {
      const angle = (2 * Math.PI * index) / people.length + Math.PI;
      return [person.name, { x: 50 + 38 * Math.cos(angle), y: 46 + 37 * Math.sin(angle) }];
    }),
  );
  // Each link bows to its own right, so that the two directions of a pair lie apart.
  const curves = links.map(({ name, other, share }) => {
    const [from, to] = [places.get(name), places.get(other)];
    const bow = [(from.x + to.x) / 2 + (from.y - to.y) / 8, (from.y + to.y) / 2 + (to.x - from.x) / 8];
    const d = `M${from.x} ${from.y}Q${bow} ${to.x} ${to.y}`;
    const look = { stroke: colourOf(name), "stroke-width": 0.5 + 7 * share ** 2, opacity: 0.12 + 0.8 * share ** 2 };
    return svg("path", { d, ...look }, svg("title", {}, `${name} or ${other}: ${percent(share)}`));
  });
  const nodes = people.map((person) => {
    const { x, y } = places.get(person.name);
    const attributes = { style: `left: ${x}%; top: ${y}%`, onclick: () => select("person", person.key) };
    return html("button", attributes, avatar(person), nameText(person));
  });
  return html("div", { class: "graph" }, svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, curves), nodes);
}

function pairRow({ name, other, share }) {
  const names = html("span", {}, nameText(personOf({ name })), " could be ", nameText(personOf({ name: other })));
  return html("li", {}, names, html("b", {}, percent(share)));
}

parts.push(() =>
  drawWhenOpen("network", () => {
    const linked = new Set(data.ambiguity.flatMap(({ name, other }) => [name, other]));
    const people = data.people.filter(({ name }) => linked.has(name)).slice(0, NETWORK_PEOPLE);
    const shown = new Set(people.map(({ name }) => name));
    const links = data.ambiguity.filter(({ name, other }) => shown.has(name) && shown.has(other));
    links.sort((one, other) => other.share - one.share);
    const explanation =
      "The share of one person's faces for which the text also offered the other's name. " +
      "Near 100%, the text alone cannot tell the two apart: check them first.";
    byId("network").replaceChildren(
      networkDrawing(people, links.toReversed()),
      html("div", {}, html("p", { class: "hint" }, explanation), html("ol", {}, links.slice(0, NETWORK_PAIRS).map(pairRow))),
    );
  }),
);
