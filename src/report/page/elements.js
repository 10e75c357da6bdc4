// Building blocks. Users' text enters the page only as text nodes and plain attributes.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  return replace(element, children);
}

// Children may be nested lists, and those that are false or missing are left out.
function replace(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const count = (number) => Math.round(number).toLocaleString("en-US");
const fixed = (number, digits = 3) => (number == null ? "none" : number.toFixed(digits).replace("-", "−"));
const percent = (share) => `${(100 * share).toFixed(share > 0 && share < 0.001 ? 2 : 1)}%`;
const shorten = (text, length) =>
  [...text].length > length ? `${[...text].slice(0, length - 1).join("")}…` : text;
const folded = (text) => text.normalize("NFKC").toLowerCase();

function duration(seconds) {
  if (seconds < 100) return `${seconds.toFixed(1)} s`;
  return seconds < 6000 ? `${(seconds / 60).toFixed(1)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

const note = (...children) => html("p", { class: "note" }, children);
const row = (kind, ...cards) => html("div", { class: `row ${kind}` }, cards);
const card = (title, about, ...children) =>
  html("section", { class: "card" }, html("h2", {}, title), about && note(about), children);
const facts = (pairs) =>
  html("dl", {}, pairs.filter(Boolean).map(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]));
const figures = (pairs) =>
  html("div", { class: "figures" }, pairs.filter(Boolean).map(([name, value]) =>
    html("div", { class: "figure" }, html("b", {}, value), note(name))));

// Calls `draw(width)` whenever the element's width changes.
function onWidth(element, draw) {
  let drawn = 0;
  new ResizeObserver(([{ contentRect: { width } }]) => {
    if (width > 0 && width !== drawn) requestAnimationFrame(() => draw((drawn = width)));
  }).observe(element);
  return element;
}

const ruler = document.createElement("canvas").getContext("2d");
function textWidth(text, size) {
  ruler.font = `${size}px ${getComputedStyle(document.body).fontFamily}`;
  return ruler.measureText(text).width;
}
