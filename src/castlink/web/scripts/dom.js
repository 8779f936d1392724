// Making elements and wording numbers. Users' text only ever enters the page as text nodes and attribute values.

const byId = (id) => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === undefined || value === false) continue;
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Give `parent` a child for each item, keeping those whose `signature` is unchanged, with their focus. */
function showItems(parent, items, signature, build) {
  const old = new Map([...parent.children].map((child) => [child.signature, child]));
  const children = items.map((item, index) => {
    const key = JSON.stringify(signature(item, index));
    return old.get(key) ?? Object.assign(build(item, index), { signature: key });
  });
  const kept = new Set(children);
  for (const child of [...parent.children]) if (!kept.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = next.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

// A long list stands in chunks, which the browser lays out and paints only near the view.
// Each number of columns that a grid of faces can have divides this.
const CHUNK = 60;

function showLongList(parent, items, signature, build) {
  const starts = Array.from({ length: Math.ceil(items.length / CHUNK) }, (_, chunk) => chunk * CHUNK);
  parent.classList.toggle("long", starts.length > 1);
  showItems(parent, starts, (start) => start, () => html("div", { class: "chunk" }));
  starts.forEach((start, chunk) => {
    const inWholeList = (use) => (item, index) => use(item, start + index);
    const some = items.slice(start, start + CHUNK);
    parent.children[chunk].style.setProperty("--items", some.length);
    showItems(parent.children[chunk], some, inWholeList(signature), inWholeList(build));
  });
}

const longListItem = (parent, index) => parent.children[Math.floor(index / CHUNK)]?.children[index % CHUNK];

/** Put `className` on `nodes`, and on nothing else under `parent`. */
function markOnly(parent, className, nodes) {
  for (const node of parent.querySelectorAll(`.${className}`)) node.classList.remove(className);
  for (const node of nodes) node?.classList.add(className);
}

/** Scroll `pane`, and never the window, so that `node` stands a third of the way down. */
function scrollPane(pane, node) {
  const offset = () => node.getBoundingClientRect().top - pane.getBoundingClientRect().top - pane.clientHeight / 3;
  cancelAnimationFrame(pane.settling);
  if (Math.abs(offset()) < pane.clientHeight) return pane.scrollBy({ top: offset() });
  // Chunks take their true heights only once they are near, so a jump is repeated for a few frames.
  const jump = (times) => {
    pane.scrollBy({ top: offset(), behavior: "instant" });
    if (times) pane.settling = requestAnimationFrame(() => node.isConnected && jump(times - 1));
  };
  jump(3);
}

function clockText(seconds) {
  const whole = Math.floor(Math.max(seconds, 0));
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const two = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(whole % 60)}`;
}

// Rounded down, so that only a certain name reads 100%.
const percent = (share) => `${Math.floor(share * 100 + 1e-9)}%`;
const count = (number, one, many = `${one}s`) => `${number.toLocaleString("en")} ${number === 1 ? one : many}`;
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
