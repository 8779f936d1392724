// The script and the subtitles beside the player, scrolling with it until the reader scrolls them.

const SHORT_MENTION = 20; // characters; it stays on one row with its name

/** The face of the track that a mention is aligned with, unless that track has another name. */
function mentionFace(mention) {
  const track = tracksById.get(mention.track);
  return (track?.name === mention.name && track.portrait) || personOf(mention).portrait;
}

/** A mention that holds another is cut into several runs, of which the last shows the person. */
function mentionNode(text, index, isLast) {
  const mention = data.mentions[index];
  const person = personOf(mention);
  const spelledOut = mention.name?.toLowerCase() === text.replace(/\s+/g, " ").toLowerCase();
  const face = mention.name && mentionFace(mention);
  const parts = [face && avatar(person, face), !spelledOut && html("bdi", {}, mention.name ?? "?")];
  const attributes = {
    class: `mention ${mention.confidence < DOUBTFUL ? "doubtful" : ""} ${text.length <= SHORT_MENTION ? "short" : ""}`,
    style: tint(person),
    title: `${person.label}, ${percent(mention.confidence)}`,
    "data-mention": index,
  };
  return html("span", attributes, text, isLast && parts.some(Boolean) && html("span", { class: "tag" }, parts));
}

function passageNode({ type, speaker, start, runs }) {
  const contents = runs.map(([text, index], place) => {
    const isLast = runs.findLastIndex(([, other]) => other === index) === place;
    return index === null ? text : mentionNode(text, index, isLast);
  });
  const person = speaker && personOf({ name: speaker });
  const face = type === "speaker" && person?.portrait && avatar(person);
  const attributes = { class: start === null ? type : `${type} timed`, style: person && tint(person), dir: "auto" };
  return html("p", { ...attributes, "data-start": start }, face, contents);
}

function passageSignature({ speaker, start, runs }, place) {
  const mentions = runs.flatMap(([, index]) => data.mentions[index] ?? []);
  const looks = mentions.map((mention) => [mention.name, percent(mention.confidence), mentionFace(mention)]);
  return [place, start, runs, speaker, speaker && personOf({ name: speaker }).portrait, looks];
}

function lineNode(line, index) {
  const person = speakerOf(line);
  return html(
    "div",
    { class: "line", onclick: () => visitLine(index) },
    avatar(person),
    html("div", {}, nameText(person), html("time", {}, clockText(line.start)), html("p", { dir: "auto" }, line.text)),
  );
}

/** The index of the item that began last, or -1 if none has begun. */
function lastBegun(items) {
  let found = -1;
  items.forEach(({ start }, index) => {
    if (start !== null && start <= clock.time && (found < 0 || start >= items[found].start)) found = index;
  });
  return found;
}

function passageNow() {
  const spoken = linesNow().find(({ element }) => data.passages[element]);
  const begun = spoken ? spoken.element : lastBegun(data.passages);
  return begun < 0 ? data.passages.findIndex(({ start }) => start !== null) : begun;
}

parts.push(() => {
  const [script, lines, back] = ["script", "lines", "follow"].map(byId);
  let current;

  function follow() {
    const pane = isOpen("script") ? script : lines;
    const node = longListItem(pane, pane === script ? passageNow() : lastBegun(data.lines));
    if (!node || node === current) return;
    current = node;
    markOnly(pane, "current", [node]);
    markOnly(pane, "holds-current", [node.parentElement]);
    if (back.hidden) scrollPane(pane, node);
  }
  function resume() {
    [back.hidden, current] = [true, null];
    follow();
  }
  function markSelected() {
    markOnly(lines, "selected", selected("line").map((index) => longListItem(lines, index)));
    const mentions = selected("mention").flatMap((index) => [...script.querySelectorAll(`[data-mention="${index}"]`)]);
    markOnly(script, "selected", mentions);
    const [pane, node] = isOpen("script") ? [script, mentions[0]] : [lines, lines.querySelector(".selected")];
    if (node) scrollPane(pane, node);
  }

  script.classList.toggle("partly-timed", data.passages.some(({ start }) => start !== null));
  drawWhenOpen("script", () => showLongList(script, data.passages, passageSignature, passageNode));
  drawWhenOpen("lines", () =>
    showLongList(lines, data.lines, (line, index) => [index, line, speakerOf(line).portrait], lineNode),
  );
  script.addEventListener("click", ({ target }) => {
    const mention = target.closest("[data-mention]")?.dataset.mention;
    const start = target.closest(".timed")?.dataset.start;
    if (mention) visitMention(Number(mention));
    else if (start && getSelection().isCollapsed) clock.seek(Number(start));
  });
  for (const pane of [script, lines]) {
    const leave = () => (back.hidden = !current);
    for (const event of ["wheel", "touchmove"]) pane.addEventListener(event, leave, { passive: true });
  }
  back.addEventListener("click", resume);
  on("time", follow);
  on("tab", resume);
  on("data", markSelected);
  on("select", markSelected);
  // A selected mention stays in view, though its face may be seen some passages away.
  on("seek", () => {
    resume();
    if (selected("mention").length) markSelected();
  });
});
