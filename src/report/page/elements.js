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
const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
const fixed = (number, digits = 3) => (number == null ? "none" : number.toFixed(digits).replace("-", "−"));
const percent = (share) => `${(100 * share).toFixed(share > 0 && share < 0.001 ? 2 : 1)}%`;
const shorten = (text, length) =>
  [...text].length > length ? `${[...text].slice(0, length - 1).join("")}…` : text;

// Shortens texts to about `length` characters, and keeps in each the part that tells it from the others.
function distinctLabels(texts, length) {
  const sorted = [...new Set(texts)].sort();
  const common = [...(sorted[0] ?? "")].findIndex((letter, at) => letter !== [...sorted.at(-1)][at]);
  if (common > 8 && sorted.some((text) => text.length > length)) {
    const prefix = /^.{8,}[\s_/.:-]/su.exec([...sorted[0]].slice(0, common).join(""))?.[0];
    if (prefix) return distinctLabels(texts.map((text) => `…${text.slice(prefix.length)}`), length);
  }
  const labels = new Map(sorted.map((text, i) => {
    const own = [...text];
    const shared = ([...other] = "") => own.findIndex((letter, at) => letter !== other[at]);
    const differs = own.length > length ? Math.max(shared(sorted[i - 1]), shared(sorted[i + 1])) : 0;
    if (differs < length - 4) return [text, shorten(text, length)];
    const head = Math.floor(length / 3);
    const from = Math.min(differs - 3, own.length - (length - head - 1));
    return [text, `${own.slice(0, head).join("")}…${shorten(own.slice(from).join(""), length - head - 1)}`];
  }));
  const uses = new Map();
  for (const label of labels.values()) uses.set(label, (uses.get(label) ?? 0) + 1);
  return texts.map((text) => (uses.get(labels.get(text)) > 1 ? text : labels.get(text)));
}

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
