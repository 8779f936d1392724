// Setting the parts up, and the moment at which the page opens.

function showTotals() {
  const totals = [
    [presentNames().length, "person", "people"],
    [data.tracks.length, hasPictures() ? "face" : "face track"],
    [data.lines.length, "line"],
    [data.mentions.length, "mention"],
  ];
  byId("totals").textContent = totals.flatMap((total) => (total[0] ? count(...total) : [])).join(" · ");
}

/** The time that the address asks for with #t=SECONDS, or else the first face or line. */
function openingTime() {
  const asked = Number.parseFloat(new URLSearchParams(location.hash.slice(1)).get("t"));
  return Number.isFinite(asked) ? asked : ((data.tracks[0] ?? data.lines[0])?.start ?? 0);
}

function start() {
  setData(JSON.parse(byId("data").textContent));
  for (const setUp of parts) setUp();
  on("data", showTotals);
  setUpTabs();
  emit("data");
  clock.seek(openingTime());
  addEventListener("hashchange", () => clock.seek(openingTime()));
  byId("show-notes")?.addEventListener("click", () => {
    openTab("about");
    byId("about").scrollIntoView({ block: "nearest" });
  });
  emit("ready");
}
