// The sections of a model of vectors.

function groupColour(group, { groups, ordered }) {
  if (groups[group].name === "(none)") return "#999";
  if (groups[group].name === "(other)") return "#666";
  const hue = ordered ? 280 - (200 * group) / groups.length : 205 + 137.5 * group;
  return `oklch(${ordered ? 0.45 + (0.35 * group) / groups.length : 0.64} 0.14 ${hue})`;
}

function vectorSections({ view, ofDocuments, ofWords, keys }, noun) {
  const { points, groups } = view;
  if (points.length === 0) return [];
  const detail = html("section", { class: "card", id: "detail" });
  const search = html("input", { type: "search", placeholder: `Find one of these ${noun}`, oninput: find });
  const map = new VectorMap(points, {
    choose,
    colour: (point) => groups && groupColour(point.group, view),
    labelled: !ofDocuments,
  });

  function choose(point) {
    map.light(point.near_on_map.map(([index]) => points[index]), point);
    const about = [
      !ofDocuments && point.count > 0 && `Occurs ${count(point.count)} times`,
      groups?.[point.group].name,
    ].filter(Boolean).join(" · ");
    replace(detail, html("h2", { dir: "auto" }, point.key), about && note(about),
      point.text && html("p", { class: "document", dir: "auto" }, point.text),
      html("h3", {}, `Nearest of all ${count(keys)} ${noun}, by cosine`),
      neighbours(point.near),
      point.near.some(([, , index]) => index < 0) && [
        html("h3", {}, "Nearest on the map"),
        neighbours(point.near_on_map.map(([index, score]) => [points[index].key, score, index]))]);
  }

  function neighbours(list) {
    return bars(list.map(([label, value, index]) => ({
      label, value, text: fixed(value), onclick: points[index] && (() => choose(points[index])),
    })), 1);
  }

  function find() {
    const sought = folded(search.value.trim());
    if (!sought) return choose(points[0]);
    const exact = points.find(({ key }) => key === search.value) ?? points.find(({ key }) => folded(key) === sought);
    if (exact) return choose(exact);
    const found = points.filter(({ key, text = "" }) => folded(`${key} ${text}`).includes(sought));
    map.light(found);
    replace(detail, html("h2", {}, `${count(found.length)} on the map`),
      note(found.length > 0 ? "Choose one to see its neighbours." : `The map has ${count(points.length)} of the ${count(keys)} ${noun}.`),
      html("div", { class: "legend" }, found.slice(0, 60).map((point) =>
        html("button", { class: "tool label", onclick: () => choose(point) }, shorten(point.key, 24)))));
  }

  const zoom = (sign, name, factor) =>
    html("button", { class: "tool", "aria-label": name, onclick: () => map.zoom(factor) }, sign);
  const title = points.length >= keys ? `Map of the ${noun}`
    : `Map of ${count(points.length)}${ofDocuments ? "" : " frequent"} ${noun}`;
  // The most frequent words are the least telling.
  choose(points[ofWords ? Math.floor(points.length / 8) : 0]);
  return row("lead",
    card(title, "Near ones have like vectors; long distances mean little. Click one for its neighbours.",
      html("div", { class: "tools" }, search, zoom("+", "Zoom in", 2), zoom("−", "Zoom out", 0.5)),
      map.element,
      groups && html("div", { class: "legend note" }, groups.map(({ name }, group) =>
        html("span", {}, html("i", { style: `background: ${groupColour(group, view)}` }), shorten(name, 30))))),
    detail);
}
