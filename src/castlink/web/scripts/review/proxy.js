// Asking for a copy of a video that this browser cannot play.

const POLL_MILLISECONDS = 500;
let proxyAsked = false;

async function playProxy() {
  if (proxyAsked) return showTrouble("This browser cannot play the copy of the video either.");
  proxyAsked = true;
  const kind = video.canPlayType('video/mp4; codecs="avc1.64001f, mp4a.40.2"') ? "mp4" : "webm";
  let state = await request("proxy", { kind });
  while (!state.error && !state.video) {
    showTrouble(`Making a copy of the video that this browser can play: ${percent(state.done)}`);
    await new Promise((resume) => setTimeout(resume, POLL_MILLISECONDS));
    state = await request("proxy", { kind });
  }
  if (state.error) showTrouble(state.error);
  else video.src = state.video;
}

parts.push(() => {
  if (!data.video || !byId("player")) return;
  on("unplayable", playProxy);
  // A browser reports no error when it is only the sound that it cannot decode.
  const ask = ({ target }) => {
    target.remove();
    if (!proxyAsked) playProxy();
  };
  byId("about").append(html("button", { class: "action", onclick: ask }, "No sound? Make a copy of the video that plays"));
});
