// Bars and lines.

// Each item has a label, a value and its text; and perhaps a larger `whole`, and an `onclick`.
function bars(items, most = Math.max(...items.map((item) => item.whole ?? item.value))) {
  const span = (value, kind) =>
    html("span", { class: kind, style: `width: ${(100 * Math.max(0, value)) / (most || 1)}%` });
  return items.map(({ label, value, text, whole, onclick }) =>
    html(onclick ? "button" : "div", { class: "bar", ...(onclick && { onclick }) },
      html("span", { class: "label", title: label, dir: "auto" }, label),
      html("span", { class: "track" }, whole && span(whole, "whole"), span(value, "part")),
      html("span", { class: "note" }, text)));
}

// A few round numbers that span the range, and the decimals that tell them apart.
function ticks(least, most, steps) {
  const rough = (most - least || Math.abs(most) || 1) / steps;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => power * factor >= rough);
  const first = Math.floor(least / step);
  const length = Math.max(2, Math.ceil(most / step) - first + 1);
  return {
    values: Array.from({ length }, (_, i) => (first + i) * step),
    digits: Math.min(12, Math.max(0, -Math.floor(Math.log10(step) + 1e-9))),
  };
}

// Points are [x, y, the name of x].
function lineChart(points, { label, unit = "", fromZero = false, height = 210 }) {
  const chart = svg("svg", { height, role: "img", "aria-label": label });
  const ys = points.map(([, y]) => y);
  const { values, digits } = ticks(fromZero ? 0 : Math.min(...ys), Math.max(...ys), height < 200 ? 2 : 4);
  const names = values.map((value) => fixed(value, digits) + unit);
  return onWidth(html("div", {}, chart), (width) => {
    const left = 12 + Math.max(...names.map((name) => textWidth(name, 12)));
    const [first, last] = [points[0][0], points.at(-1)[0]];
    const x = (value) => left + (width - left - 6) * (last > first ? (value - first) / (last - first) : 0.5);
    const y = (value) => height - 26 - ((height - 36) * (value - values[0])) / (values.at(-1) - values[0]);
    const widest = Math.max(...points.map(([, , name]) => textWidth(name, 12)));
    let free = -Infinity;
    const named = points.filter(([at], i) => {
      const fits = i === 0 || i === points.length - 1 ||
        (x(at) >= free && x(last) - x(at) >= 1.5 * widest + 16);
      if (fits) free = x(at) + 1.5 * widest + 16;
      return fits;
    });
    replace(chart,
      values.map((value, i) => [
        svg("line", { class: "rule", x1: left, x2: width, y1: y(value), y2: y(value) }),
        svg("text", { x: left - 8, y: y(value) + 4, "text-anchor": "end" }, names[i])]),
      named.map(([at, , name]) => svg("text", {
        x: x(at), y: height - 6, "text-anchor": at === first ? "start" : at === last ? "end" : "middle",
      }, name)),
      svg("polyline", { class: "line", points: points.map(([a, b]) => `${x(a)},${y(b)}`).join(" ") }),
      points.length <= 62 && points.map(([a, b, name]) =>
        svg("circle", { class: "spot", cx: x(a), cy: y(b), r: height < 200 ? 2 : 3 },
          svg("title", {}, `${name}: ${fixed(b, digits + 1)}${unit}`))));
  });
}

// Each item has a label, a value and a margin, all drawn about a line at zero.
function intervals(items, text) {
  const most = Math.max(...items.map(({ value, margin }) => Math.abs(value) + margin)) || 1;
  const at = (value) => `${50 + (50 * value) / most}%`;
  return items.map(({ label, value, margin }) => html("div", { class: "bar" },
    html("span", { class: "label", dir: "auto" }, label),
    svg("svg", { height: 20, class: Math.abs(value) > margin ? "interval" : "interval unclear" },
      svg("line", { class: "zero", x1: "50%", x2: "50%", y1: 0, y2: 20 }),
      svg("line", { class: "line", x1: at(value - margin), x2: at(value + margin), y1: 10, y2: 10 }),
      svg("circle", { class: "spot", cx: at(value), cy: 10, r: 3.5 })),
    html("span", { class: "note" }, text(value, margin))));
}
