// The player's buttons, its slider and its keys.

const SKIP = 5; // seconds for an arrow key

/** Whether a key press is the page's to act on, rather than the browser's, a field's or a dialog's. */
function isShortcut(event) {
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return false;
  return !event.target.closest("dialog, select, input:not([type=range])");
}

function playerKey(event) {
  if (!isShortcut(event)) return;
  const step = { ArrowLeft: -SKIP, ArrowRight: SKIP }[event.key];
  if (step) clock.seek(clock.time + step);
  else if (event.key === "p" || (event.key === " " && !event.target.closest("button:focus-visible"))) clock.toggle();
  else return;
  event.preventDefault();
}

parts.push(() => {
  if (!byId("player")) return;
  const [play, scrubber, mute] = ["play", "scrubber", "mute"].map(byId);
  Object.assign(scrubber, { min: clock.span[0], max: clock.span[1] });
  byId("length").textContent = clockText(clock.span[1]);
  mute.hidden = true;

  play.addEventListener("click", () => clock.toggle());
  scrubber.addEventListener("input", () => clock.seek(scrubber.valueAsNumber));
  mute.addEventListener("click", () => (mute.ariaPressed = String((video.muted = !video.muted))));
  byId("enlarge").hidden = !document.fullscreenEnabled;
  byId("enlarge").addEventListener("click", () =>
    document.fullscreenElement ? document.exitFullscreen() : byId("player").requestFullscreen(),
  );
  document.addEventListener("keydown", playerKey);

  on("source", () => (mute.hidden = !(clock.onVideo && data.media?.has_audio)));
  on("play", () => (play.ariaLabel = clock.playing ? "Pause" : "Play"));
  on("time", () => {
    scrubber.value = clock.time;
    const text = clockText(clock.time);
    if (text !== byId("time").value) byId("time").value = scrubber.ariaValueText = text;
  });
});
