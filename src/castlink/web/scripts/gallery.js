// Still pictures with named boxes, in the player's place.

function pictureFigure([picture]) {
  const file = decodeURIComponent(picture.split("/").at(-1));
  const image = html("img", { loading: "lazy", src: picture, alt: file });
  return html("figure", {}, html("div", { class: "picture" }, image, html("div")), html("figcaption", {}, file));
}

parts.push(() => {
  if (!hasPictures()) return;
  const gallery = byId("gallery");
  gallery.hidden = false;
  const draw = () => {
    const pictures = [...Map.groupBy(data.tracks.filter(({ picture }) => picture), ({ picture }) => picture)];
    showItems(gallery, pictures, ([picture]) => picture, pictureFigure);
    pictures.forEach(([, tracks], index) => showBoxes(gallery.children[index].querySelector("img + div"), tracks, 0));
  };
  on("data", draw);
  on("select", draw);
  on("seek", () => {
    const figure = gallery.querySelector(".selected")?.closest("figure");
    if (figure) gallery.scrollTop = figure.offsetTop - 12;
  });
});
