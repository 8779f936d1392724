// Talking to the server, and telling the user how it went.

const TOAST_MILLISECONDS = 6000;
let toastTimer;

/** A failure stays until the next message, since it means that something was not saved. */
function toast(message, { failed = false } = {}) {
  byId("toast").replaceChildren(...[message].flat().filter(Boolean));
  byId("toast").classList.toggle("failed", failed);
  clearTimeout(toastTimer);
  if (!failed) toastTimer = setTimeout(() => byId("toast").replaceChildren(), TOAST_MILLISECONDS);
}

/** The server's answer, which has an `error` if it refused or could not be reached. */
async function request(address, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  try {
    return await (await fetch(address, body && post)).json();
  } catch {
    return { error: "castlink review does not answer. Start it again; your earlier corrections are saved." };
  }
}

function showData(next) {
  setData(next);
  emit("data");
  emit("select");
}

const isBusy = () => document.body.ariaBusy === "true";

/** Send one correction, and resolve to whether it was made. It names the revision that the user was looking at. */
async function correct(edit, summary) {
  if (isBusy()) return false;
  document.body.ariaBusy = "true";
  const before = data;
  const answer = await request("edit", { revision: data.review.revision, edit });
  document.body.ariaBusy = "false";
  if (answer.view) showData(answer.view);
  if (answer.error) toast(answer.error, { failed: true });
  else showChanges(before, answer.changes, edit, summary);
  return !answer.error;
}

/** Catch up with what was done in another tab. */
async function catchUp() {
  const asked = data;
  const { view } = await request(`view?unless=${encodeURIComponent(data.review.revision)}`);
  if (view && data === asked && !isBusy()) showData(view);
}

parts.push(() => addEventListener("focus", catchUp));
