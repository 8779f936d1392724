// What else the last correction changed, and the corrections that no longer fit.

const CHANGES_LISTED = 300;

function changeRow(before, after, portrait, place, visit) {
  const names = html("span", {}, nameText(before), " → ", nameText(after));
  return html("button", { class: "change", onclick: visit }, avatar(after, portrait), names, html("small", {}, place));
}

/** For each kind of thing, functions that make the rows of the changes that the edit did not itself ask for. */
function otherChanges(before, changes, edit) {
  const oldTracks = new Map(before.tracks.map((track) => [track.id, track]));
  const asked = new Set(edit.ids);
  const isRenamed = (name) => edit.type === "rename" && name === edit.old;
  const isOther = (type, index, name) => !(edit.type === type && edit.index === index) && !isRenamed(name);
  return {
    face: changes.tracks
      .filter((id) => !asked.has(id) && oldTracks.has(id) && tracksById.has(id) && !isRenamed(oldTracks.get(id).name))
      .map((id) => () => {
        const track = tracksById.get(id);
        const visit = () => tracksById.has(id) && visitTrack(tracksById.get(id));
        const place = track.picture ? "" : `face at ${clockText(track.start)}`;
        return changeRow(personOf(oldTracks.get(id)), personOf(track), track.portrait, place, visit);
      }),
    line: changes.lines
      .filter((index) => isOther("name_line", index, before.lines[index].speaker))
      .map((index) => () => {
        const [old, line] = [before.lines[index], data.lines[index]];
        return changeRow(speakerOf(old), speakerOf(line), undefined, `“${line.text}”`, () => visitLine(index));
      }),
    mention: changes.mentions
      .filter((index) => isOther("name_mention", index, before.mentions[index].name))
      .map((index) => () => {
        const [old, mention] = [before.mentions[index], data.mentions[index]];
        const place = `“${mention.text}” in the script`;
        return changeRow(personOf(old), personOf(mention), undefined, place, () => visitMention(index));
      }),
  };
}

function showChanges(before, changes, edit, summary) {
  const others = Object.entries(otherChanges(before, changes, edit)).filter(([, rows]) => rows.length);
  const amounts = new Intl.ListFormat("en").format(others.map(([kind, rows]) => count(rows.length, kind)));
  const message = `${summary} ${others.length ? `That changed ${amounts} too.` : "Nothing else changed."}`;
  const rows = others.flatMap(([, makers]) => makers.slice(0, CHANGES_LISTED).map((makeRow) => makeRow()));
  byId("last-change").replaceChildren(html("h2", {}, message), ...rows);
  toast([message, others.length > 0 && html("button", { onclick: () => openTab("changes") }, "Show")]);
}

parts.push(() => {
  const hint = html("p", { class: "hint" }, "Each correction is saved at once. What else it changes is listed here.");
  const misfits = html("section");
  byId("changes").append(html("section", { id: "last-change" }, hint), misfits);
  on("data", () => {
    const notes = data.review.misfits.map((misfit) => html("p", { class: "notice" }, misfit));
    misfits.replaceChildren(html("h2", {}, "Corrections that are kept, but no longer fit"), ...notes);
    misfits.hidden = !notes.length;
    byId("changes-tab").textContent = notes.length ? `Changes (${count(notes.length, "misfit")})` : "Changes";
  });
});
