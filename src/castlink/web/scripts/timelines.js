// The cast: a row for each person, with screen time and a timeline on which a click seeks.

const SNAP = 6; // pixels within which a click means the appearance beside it
const SMALL_CAST = 3; // so few people get taller rows
const TICK_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600];

/** All spans as one path, so that a lane is as cheap with a thousand appearances as with one. */
function bars(spans, className, top, bottom) {
  const x = (time) => (clock.share(time) * 1000).toFixed(2);
  const d = spans.map(([start, end]) => `M${x(start)} ${top}H${x(end)}V${bottom}H${x(start)}Z`).join("");
  return svg("path", { class: className, d });
}

function seekInLane(event, spans) {
  const { left, width } = event.currentTarget.getBoundingClientRect();
  const secondsPerPixel = (clock.span[1] - clock.span[0]) / width;
  const time = clock.span[0] + (event.clientX - left) * secondsPerPixel;
  const distance = (moment) => Math.abs(moment - time);
  const moments = spans.map(([start, end]) => clamp(time, start, end));
  const [nearest] = moments.sort((one, other) => distance(one) - distance(other));
  clock.seek(distance(nearest) <= SNAP * secondsPerPixel ? nearest : time);
}

function stepInLane(event, spans) {
  const starts = spans.map(([start]) => start);
  let time;
  if (event.key === "ArrowRight") time = starts.find((start) => start > clock.time + HOLD);
  else if (event.key === "ArrowLeft") time = starts.findLast((start) => start < clock.time - HOLD);
  else return;
  event.preventDefault();
  if (time !== undefined) clock.seek(time);
}

function lane(person) {
  const spans = person.onScreen.length ? person.onScreen : person.speaking;
  const speechTop = data.tracks.length ? 16 : 4;
  return html(
    "div",
    {
      class: "lane",
      tabindex: 0,
      role: "group",
      "aria-label": `Timeline of ${person.label}. The arrow keys step through the appearances.`,
      onclick: (event) => seekInLane(event, spans),
      onkeydown: (event) => stepInLane(event, spans),
    },
    svg(
      "svg",
      { viewBox: "0 0 1000 22", preserveAspectRatio: "none" },
      bars(person.onScreen, "seen", 3, 13),
      bars(person.speaking, "heard", speechTop, 18.5),
    ),
  );
}

function presenceText(person) {
  if (hasPictures()) return count(person.tracks.length, "face");
  if (person.tracks.length) return `${clockText(Math.ceil(person.screenTime))} on screen`;
  return person.lines ? `${clockText(Math.ceil(person.speakingTime))} speaking` : count(person.mentions, "mention");
}

function personButton(person) {
  const button = html(
    "button",
    { class: "who", title: person.label, onclick: () => select("person", person.key) },
    avatar(person),
    html("span", {}, nameText(person), html("small", {}, presenceText(person))),
  );
  return Object.assign(button, { personKey: person.key });
}

function ruler() {
  const [first, last] = clock.span;
  const step = TICK_STEPS.find((seconds) => (last - first) / seconds <= 8) ?? Math.ceil((last - first) / 8);
  const at = (time) => `left: ${clock.share(time) * 100}%`;
  const ticks = [];
  for (let time = Math.ceil(first / step) * step; clock.share(time) < 0.95; time += step) {
    ticks.push(html("span", { style: at(time) }, clockText(time)));
  }
  const scenes = data.scenes
    .filter(({ start }) => first <= start && start <= last)
    .map(({ start, heading }) => html("i", { style: at(start), title: heading }));
  const key = data.tracks.length > 0 && data.lines.length > 0 && [html("span", {}, "seen"), html("span", {}, "heard")];
  return html(
    "div",
    { class: "row ruler" },
    html("div", { class: "key" }, key),
    html("div", { class: "ticks", onclick: (event) => seekInLane(event, []) }, ticks, scenes),
  );
}

parts.push(() => {
  const timed = Boolean(byId("player"));
  const [rows, others] = [html("div"), html("div", { class: "others" })];
  const playhead = html("div", { class: "playhead" });
  const chart = html("div", { class: "chart" }, rows, html("div", { class: "sweep" }, playhead));
  byId("timelines").append(...(timed ? [ruler(), chart, others] : [others]));

  const signature = (person) => [person.key, person.portrait, person.onScreen, person.speaking, presenceText(person)];
  const row = (person) => html("div", { class: "row", style: tint(person) }, personButton(person), lane(person));
  drawWhenOpen("timelines", () => {
    const hasLane = (person) => timed && person.tracks.length + person.lines > 0;
    rows.classList.toggle("roomy", data.people.filter(hasLane).length <= SMALL_CAST);
    showItems(rows, data.people.filter(hasLane), signature, row);
    showItems(others, data.people.filter((person) => !hasLane(person)), signature, personButton);
  });
  on("select", () => {
    const buttons = [...byId("timelines").querySelectorAll(".who")];
    markOnly(byId("timelines"), "selected", buttons.filter((button) => selected("person").includes(button.personKey)));
  });
  on("time", () => (playhead.style.translate = `${clamp(clock.share(clock.time), 0, 1) * 100}%`));
});
