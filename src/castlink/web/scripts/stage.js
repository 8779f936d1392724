// The picture, with named boxes and named subtitles over it.

const HOLD = 0.05; // seconds for which a box outlasts its samples, so that a track of one sample is seen

const tracksNow = () => data.tracks.filter(({ start, end }) => start - HOLD <= clock.time && clock.time <= end + HOLD);
const linesNow = () => data.lines.filter(({ start, end }) => start <= clock.time && clock.time < end);

function boxAt({ times, boxes }, time) {
  const after = times.findIndex((sample) => sample > time);
  if (after <= 0) return boxes.at(after);
  const share = (time - times[after - 1]) / (times[after] - times[after - 1]);
  return boxes[after - 1].map((value, axis) => value + share * (boxes[after][axis] - value));
}

function namedBox(track) {
  const person = personOf(track);
  const doubtful = !track.name || track.confidence < DOUBTFUL;
  return html(
    "button",
    { class: doubtful ? "box doubtful" : "box", style: tint(person), onclick: () => select("track", track.id) },
    html("span", {}, html("bdi", {}, person.label), track.name && html("small", {}, percent(track.confidence))),
  );
}

function showBoxes(layer, tracks, time) {
  showItems(layer, tracks, ({ id, name, stranger, confidence }) => [id, name, stranger, confidence], namedBox);
  tracks.forEach((track, index) => {
    const box = layer.children[index];
    const [x, y, width, height] = boxAt(track, time).map((share) => share * 100);
    Object.assign(box.style, { left: `${x}%`, top: `${y}%`, width: `${width}%`, height: `${height}%` });
    box.classList.toggle("at-top", y < 9);
    box.classList.toggle("at-right", x > 75);
    box.classList.toggle("selected", selected("track").includes(track.id));
  });
}

function subtitle(line) {
  return html("p", { dir: "auto" }, line.speaker && nameText(speakerOf(line)), line.text);
}

function drawStage() {
  const lines = linesNow();
  showBoxes(byId("boxes"), tracksNow(), clock.time);
  showItems(byId("subtitles"), lines, (line) => line, subtitle);
  // With no faces and no picture, the stage shows who is speaking.
  const speakers = data.tracks.length || data.media?.width ? [] : [...new Set(lines.map(speakerOf))];
  showItems(byId("voices"), speakers, ({ key }) => key, (person) => avatar(person));
}

function showTrouble(...message) {
  byId("trouble").replaceChildren(...message);
  byId("trouble").hidden = !message.length;
}

parts.push(() => {
  if (hasPictures() || !clock.span[1]) return byId("player").remove();
  const { width, height } = data.media ?? {};
  byId("screen").style.setProperty("--aspect", width && height ? width / height : 16 / 9);
  for (const event of ["data", "time", "select"]) on(event, drawStage);
  on("source", () => {
    byId("stage").classList.toggle("has-picture", clock.onVideo && video.videoWidth > 0);
    showTrouble();
  });
  on("unplayable", () => {
    if (data.review) return;
    const command = html("code", {}, "castlink review");
    showTrouble(`${data.facts.Video} has moved, or this browser cannot play it. `, command, " makes a copy that plays.");
  });
  byId("stage").addEventListener("click", ({ target }) => target.closest(".box") || clock.toggle());
});
