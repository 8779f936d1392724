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

/** Put `className` on `nodes`, and on nothing else under `parent`. */
function markOnly(parent, className, nodes) {
  for (const node of parent.querySelectorAll(`.${className}`)) node.classList.remove(className);
  for (const node of nodes) node?.classList.add(className);
}

/** Scroll `pane`, and never the window, so that `node` stands a third of the way down. */
function scrollPane(pane, node) {
  const offset = node.getBoundingClientRect().top - pane.getBoundingClientRect().top - pane.clientHeight / 3;
  pane.scrollBy({ top: offset, behavior: Math.abs(offset) < pane.clientHeight ? "auto" : "instant" });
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
