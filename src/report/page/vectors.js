// The sections of a model of vectors.

function groupColour(group, { groups, ordered }) {
  if (groups[group].name === "(none)") return "#999";
  if (groups[group].name === "(other)") return "#666";
  const hue = ordered ? 280 - (200 * group) / groups.length : 205 + 137.5 * group;
  return `oklch(${ordered ? 0.45 + (0.35 * group) / groups.length : 0.64} 0.14 ${hue})`;
}

function vectorSections({ view, ofDocuments, ofWords, keys }, noun) {
  const { points, groups, others } = view;
  if (points.length === 0) return [];
  const detail = html("section", { class: "card", id: "detail" });
  const search = html("input", { type: "search", placeholder: `Find any of the ${noun}`, oninput: find });
  const map = new VectorMap(points, {
    choose,
    colour: (point) => groups && groupColour(point.group, view),
    labelled: !ofDocuments,
  });

  function choose(point) {
    map.light(point.near_on_map.map(([index]) => points[index]), point);
    const about = [
      !ofDocuments && point.count > 0 && `Occurs ${plural(point.count, "time")}`,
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

  // A key that the map lacks, with the numbers of its nearest points and their cosines.
  function chooseOther([key, ...nearest]) {
    const list = nearest.flatMap((index, i) => (i % 2 ? [] : [[points[index].key, nearest[i + 1] / 100, index]]));
    map.light(list.map(([, , index]) => points[index]));
    replace(detail, html("h2", { dir: "auto" }, key), note("It is not on the map."),
      html("h3", {}, "Nearest on the map"), neighbours(list, 2));
  }

  function neighbours(list, digits = 3) {
    return bars(list.map(([label, value, index]) => ({
      label, value, text: fixed(value, digits), onclick: points[index] && (() => choose(points[index])),
    })), 1);
  }

  function find() {
    const sought = folded(search.value.trim());
    if (!sought) return choose(points[0]);
    const all = (find.all ??= [
      ...points.map((point) => ({ key: point.key, point, show: () => choose(point) })),
      ...others.map((other) => ({ key: other[0], show: () => chooseOther(other) })),
    ].map((each) => ({ ...each, folded: folded(each.key) })));
    const exact = all.find(({ key }) => key === search.value) ?? all.find((each) => each.folded === sought);
    if (exact) return exact.show();
    const found = all.filter((each) => each.folded.includes(sought) || folded(each.point?.text ?? "").includes(sought));
    map.light(found.flatMap(({ point }) => point ?? []));
    const labels = distinctLabels(found.slice(0, 60).map(({ key }) => key), 28);
    replace(detail, html("h2", {}, `${count(found.length)} found`),
      note(found.length > 0 ? "Choose one to see its neighbours." : `This page has ${count(all.length)} of the ${count(keys)} ${noun}.`),
      html("div", { class: "legend" }, labels.map((label, i) =>
        html("button", { class: "tool", onclick: found[i].show }, label))));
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
      groups && html("div", { class: "legend note" }, distinctLabels(groups.map(({ name }) => name), 30).map((name, group) =>
        html("span", {}, html("i", { style: `background: ${groupColour(group, view)}` }), name)))),
    detail);
}
