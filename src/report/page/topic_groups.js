// Topics by group, over time, and by covariate.

const MOST_COMPARED_TOPICS = 60;
const topicLabel = (topic, words = 3) => `${topic.topic} · ${topic.name || topic.terms.slice(0, words).join(", ")}`;
const largestOnly = (topics) => (topics.length > MOST_COMPARED_TOPICS ? ` These are the ${MOST_COMPARED_TOPICS} largest topics.` : "");
const withShares = (groups, shares) =>
  groups.map((group, i) => ({ ...group, share: shares[i] })).filter((group) => group.documents > 0);
const isSeries = (groups) => groups?.filter((group) => "at" in group && group.documents > 0).length >= 5;

function seriesChart(groups, shares, options) {
  const points = withShares(groups, shares).filter((group) => "at" in group)
    .map(({ at, share, name }) => [at, 100 * share, name]);
  return points.length > 0 && lineChart(points, { unit: "%", fromZero: true, ...options });
}

function prevalenceChart(topic, { groups }, by) {
  const all = withShares(groups, topic.by);
  if (isSeries(groups)) {
    return [seriesChart(groups, topic.by, { label: `Share by ${by}` }),
      !("at" in all.at(-1)) && note(`Without a ${by}: ${percent(all.at(-1).share)}`)];
  }
  if (all.length > 12) all.sort((a, b) => b.share - a.share);
  const labels = distinctLabels(all.map(({ name }) => name), 44);
  return html("div", { class: "scroll names" },
    bars(all.map(({ share }, i) => ({ label: labels[i], value: share, text: percent(share) }))));
}

// Topics are in the order of the groups in which they peak, so that a diagonal shows.
function heatMap({ groups, topics }, by, choose) {
  const columns = groups.flatMap((group, g) => (group.documents > 0 ? [g] : []));
  const labels = distinctLabels(groups.map(({ name }) => name), 30);
  const peak = (topic) => topic.by.indexOf(Math.max(...topic.by));
  const rows = topics.slice(0, MOST_COMPARED_TOPICS).sort((a, b) => peak(a) - peak(b));
  const most = Math.max(...rows.map((topic) => topic.by[peak(topic)])) || 1;
  const cell = (topic, g) => {
    const depth = (topic.by[g] / most) ** 0.7;
    return html("td", {
      class: depth > 0.65 ? "deep" : "",
      style: `--depth: ${(100 * depth).toFixed(1)}%`,
      title: `${topicLabel(topic)}\n${groups[g].name}: ${percent(topic.by[g])}`,
    }, columns.length <= 30 && topic.by[g] >= 0.045 && Math.round(100 * topic.by[g]));
  };
  return card(`Topics by ${by}`,
    `Each topic's mean share of a document, up to ${percent(most)} for the deepest colour.${largestOnly(topics)}`,
    html("div", { class: "across" }, html("table", { class: columns.length <= 30 ? "heat roomy" : "heat" },
      html("thead", {}, html("tr", {}, html("th"), columns.map((g) =>
        html("th", { scope: "col", title: `${groups[g].name}: ${plural(groups[g].documents, "document")}` },
          html("span", { dir: "auto" }, labels[g]))))),
      html("tbody", {}, rows.map((topic) => html("tr", chooser(topic, choose),
        html("th", { scope: "row", dir: "auto" }, topicLabel(topic)), columns.map((g) => cell(topic, g))))))));
}

function timeCharts(topics, periods, sharesOf, title, choose) {
  return card(title,
    `Each topic's mean share of a document. Each chart has a scale of its own.${largestOnly(topics)}`,
    html("div", { class: "multiples" }, topics.slice(0, MOST_COMPARED_TOPICS).map((topic) =>
      html("div", chooser(topic, choose), html("h3", { dir: "auto" }, topicLabel(topic)),
        seriesChart(periods, sharesOf(topic), { label: topicLabel(topic), height: 120 })))));
}

function effectsChart(topic, { effects }) {
  return intervals(topic.effects.map(([i, value, margin]) => ({ label: effects[i].join(": "), value, margin })),
    (value, margin) => {
      const digits = Math.min(8, Math.max(1, 1 - Math.ceil(Math.log10(100 * margin + Math.abs(value) || 1))));
      return `${value > 0 ? "+" : ""}${fixed(100 * value, digits)} ± ${fixed(100 * margin, digits)}`;
    });
}

// For each group, the topics whose share most exceeds that in the other documents.
function groupContrasts({ groups, topics }, by, choose) {
  const documents = groups.reduce((sum, group) => sum + group.documents, 0);
  const lists = groups.map((group, g) => topics.map((topic) => {
    const sum = groups.reduce((total, other, i) => total + other.documents * topic.by[i], 0);
    const elsewhere = (sum - group.documents * topic.by[g]) / (documents - group.documents || 1);
    return { topic, value: topic.by[g] - elsewhere };
  }).filter(({ value }) => value > 0).sort((a, b) => b.value - a.value).slice(0, 5));
  const most = Math.max(...lists.flat().map(({ value }) => value));
  return card(`What sets each ${by} apart`,
    "The topics that take more of these documents than of the others, in percentage points.",
    html("div", { class: "columns long" }, groups.map((group, g) => html("div", {},
      html("h3", {}, group.name, html("span", { class: "note" }, ` · ${plural(group.documents, "document")}`)),
      bars(lists[g].map(({ topic, value }) => ({
        label: topicLabel(topic, 5),
        value,
        text: `+${fixed(100 * value, 1)}`,
        onclick: () => choose(topic),
      })), most)))));
}
