// The queue of faces to check, the most useful first.

const skipped = new Set();

const queue = () => data.review.questions.map((id) => tracksById.get(id)).filter(Boolean);
const isQuestion = () => isOpen("questions") && selected("track").length === 1 && queue().includes(selectedTrack());
const selectedTrack = () => tracksById.get(selection.ids[0]);

function askNext() {
  const next = queue().find(({ id }) => !skipped.has(id)) ?? queue()[0];
  if (next) visitTrack(next);
}

/** Make a correction, and go on to the next question if it answered one. Those passed over stay behind. */
async function answering(makeCorrection) {
  const passedOver = isQuestion() && queue().slice(0, queue().indexOf(selectedTrack()));
  const made = await makeCorrection();
  if (made && passedOver) {
    for (const { id } of passedOver) skipped.add(id);
    askNext();
  }
  return made;
}

function questionText() {
  if (!queue().length) return ["No faces are left to check."];
  if (!isQuestion()) return ["Choose a face to check."];
  const track = selectedTrack();
  return track.name ? ["Is this ", nameText(personOf(track)), "?"] : ["Who is this?"];
}

parts.push(() => {
  const [title, answers, grid] = [html("h2"), html("div", { class: "actions" }), html("div", { class: "grid" })];
  const hint = html("p", { class: "hint" }, "The faces whose answers should mend the most come first.");
  byId("questions").append(title, answers, hint, grid);
  byId("questions-tab").hidden = !data.tracks.length;

  const ask = () => {
    title.replaceChildren(...questionText());
    answers.replaceChildren(...(isQuestion() ? numberActions().map(actionButton) : []));
  };
  drawWhenOpen("questions", () => showTiles(grid, queue()));
  on("select", ask);
  on("tab", ask);
  on("ready", () => location.hash || askNext());
});
