// Searching the actions, by the rules of `castlink find`: the index has given each its words, in all their forms.

const FILLERS = new Set(["a", "an", "the", "and", "or", "is", "are", "his", "her", "their"]);
const HITS_SHOWN = 40;
const THUMBNAIL = [192, 108];

function queryWords(text) {
  const plain = text.normalize("NFKD").replace(/\p{M}|['’]s\b/giu, "").toLowerCase();
  const words = plain.match(/[\p{L}\p{N}]+/gu) ?? [];
  const telling = words.filter((word) => !FILLERS.has(word));
  return telling.length ? telling : words;
}

function findActions(words) {
  const has = ({ terms }, columns, some) =>
    some.every((word) => columns.some((column) => ` ${terms[column]} `.includes(` ${word} `)));
  const readsInOrder = (action) =>
    words.some(
      (verb, place) =>
        has(action, ["verb"], [verb]) &&
        has(action, ["subject"], words.slice(0, place)) &&
        has(action, ["verb", "object", "detail"], words.slice(place + 1)),
    );
  const ordered = data.actions.filter(readsInOrder);
  const isBare = words.length === 1 && !/(s|ing|ed)$/.test(words[0]);
  if (ordered.length && !isBare) return ordered;
  // The page has no filters, so a place may stand among the words.
  const anywhere = (action) => !readsInOrder(action) && has(action, ["subject", "object", "detail", "location"], words);
  return [...ordered, ...data.actions.filter(anywhere)];
}

/** Thumbnails are drawn from a second, hidden player, one seek at a time, so a result need store none. */
const thumbnails = {
  player: html("video", { preload: "auto" }),
  waiting: [],

  add(canvas, action) {
    if (!clock.onVideo || !video.videoWidth) return;
    if (this.player.src !== video.currentSrc) this.player.src = video.currentSrc;
    if (this.waiting.push([canvas, action]) === 1) this.seek();
  },

  seek() {
    while (this.waiting.length && !this.waiting[0][0].isConnected) this.waiting.shift();
    const action = this.waiting[0]?.[1];
    if (action && this.player.readyState) this.player.currentTime = action.box?.time ?? (action.start + action.end) / 2;
  },

  draw() {
    if (!this.waiting.length) return;
    const [canvas, { box }] = this.waiting.shift();
    canvas.width = (canvas.height * this.player.videoWidth) / this.player.videoHeight;
    const context = Object.assign(canvas.getContext("2d"), { strokeStyle: "#ffd84d", lineWidth: 2 });
    context.drawImage(this.player, 0, 0, canvas.width, canvas.height);
    if (box) context.strokeRect(...box.box.map((share, side) => share * (side % 2 ? canvas.height : canvas.width)));
    canvas.classList.add("drawn");
    this.seek();
  },
};

function hitRow(action) {
  const track = tracksById.get(action.track);
  const person = personOf({ name: track?.name ?? (action.byPerson ? action.subject : null) });
  const canvas = Object.assign(html("canvas", { width: THUMBNAIL[0], height: THUMBNAIL[1] }), { action });
  const facts = [clockText(action.start), percent(action.confidence), action.location].filter(Boolean).join(" · ");
  const visit = () => {
    if (track) select("track", track.id);
    clock.seek(action.start);
    if (clock.onVideo && !clock.playing) clock.toggle();
  };
  return html(
    "button",
    { class: "hit", onclick: visit },
    html("span", { class: "thumbnail" }, avatar(person, track?.portrait ?? person.portrait), canvas),
    html("span", {}, html("b", { dir: "auto" }, action.label), html("span", { dir: "auto" }, action.text), html("small", {}, facts)),
  );
}

parts.push(() => {
  byId("search-tab").hidden = !data.actions.length;
  const box = html("input", { type: "search", placeholder: "A verb, a name, a thing or a place", "aria-label": "Search the actions" });
  const [status, list] = [html("p", { class: "hint", role: "status" }), html("div")];
  byId("search").append(box, status, list);
  const inView = new IntersectionObserver((entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      inView.unobserve(target);
      thumbnails.add(target, target.action);
    }
  });

  function draw() {
    const words = queryWords(box.value);
    const hits = words.length ? findActions(words) : data.actions;
    const shown = hits.length > HITS_SHOWN ? `, the best ${HITS_SHOWN} shown` : "";
    status.textContent = hits.length ? count(hits.length, "action") + shown : `No hits. Try: ${commonVerbs().join(", ")}`;
    inView.disconnect();
    list.replaceChildren(...hits.slice(0, HITS_SHOWN).map(hitRow));
    for (const canvas of list.querySelectorAll("canvas")) inView.observe(canvas);
  }
  function commonVerbs() {
    const byVerb = [...Map.groupBy(data.actions, ({ lemma }) => lemma)];
    return byVerb.sort((one, other) => other[1].length - one[1].length).slice(0, 8).map(([lemma]) => lemma);
  }
  thumbnails.player.addEventListener("loadedmetadata", () => thumbnails.seek());
  thumbnails.player.addEventListener("seeked", () => thumbnails.draw());
  box.addEventListener("input", draw);
  byId("search-tab").addEventListener("click", (event) => event.detail && box.focus());
  drawWhenOpen("search", draw);
  on("source", () => isOpen("search") && draw());
});
