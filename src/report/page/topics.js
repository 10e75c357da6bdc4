// The sections of a topic model.

// By relevance (Sievert and Shirley, 2014): a lambda of 1 ranks by frequency, and 0 by lift.
function rankedWords(topic, lambda, beta) {
  const relevance = ([, here, all]) => Math.log(here + beta) + (lambda - 1) * Math.log(all);
  return [...topic.words].sort((a, b) => relevance(b) - relevance(a)).slice(0, 15);
}

function highlighted(text, words) {
  return text.split(/([\p{L}\p{N}'_]+)/u).map((part) =>
    words.has(folded(part)) ? html("mark", {}, part) : part);
}

function topDocuments(topic, { groups }) {
  const words = new Set(topic.words.map(([word]) => folded(word)));
  return topic.documents.map(({ id, share, text, group }) =>
    html("div", { class: "document" },
      note(html("b", {}, id), ` · ${percent(share)} of its words`, groups && ` · ${groups[group].name}`),
      text && html("p", { class: "excerpt", dir: "auto", tabindex: 0 }, highlighted(text, words))));
}

function prevalenceChart(topic, { groups, ordered }, by) {
  const all = groups.map((group, i) => ({ ...group, share: topic.by[i] })).filter((group) => group.documents > 0);
  const asBars = (list) => bars(list.map(({ name, share }) => ({ label: name, value: share, text: percent(share) })));
  if (!ordered || all.length < 5) return asBars(all);
  const known = all.filter(({ name }) => name !== "(none)");
  const numeric = known.every(({ name }) => Number.isFinite(Number(name)));
  const points = known.map(({ name, share }, i) => [numeric ? Number(name) : i, 100 * share, name]);
  return [
    lineChart(points, { label: `Share by ${by}`, unit: "%", fromZero: true }),
    known.length < all.length && note(`Without a ${by}: ${percent(all.at(-1).share)}`),
  ];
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
      html("h3", {}, group.name, html("span", { class: "note" }, ` · ${count(group.documents)} documents`)),
      bars(lists[g].map(({ topic, value }) => ({
        label: `${topic.topic} · ${topic.name.slice(0, 5).join(", ")}`,
        value,
        text: `+${fixed(100 * value, 1)}`,
        onclick: () => choose(topic),
      })), most)))));
}

// Sets each topic's `row`.
function topicTable(topics, choose) {
  const cells = (tag, values) => values.map((value, i) =>
    html(tag, { class: ["", "words", "", "wide-only", "wide-only"][i] }, value));
  for (const topic of topics) {
    topic.row = html("tr", {
      tabindex: 0,
      onclick: () => choose(topic),
      onkeydown: (event) => event.key === "Enter" && choose(topic),
    }, cells("td", [topic.topic, topic.name.join(", "), percent(topic.share), fixed(topic.npmi), fixed(topic.exclusivity, 2)]));
  }
  return html("div", { class: "scroll" }, html("table", {},
    html("thead", {}, html("tr", {}, cells("th", ["Topic", "Words", "Share", "Coherence", "Exclusivity"]))),
    html("tbody", {}, topics.map((topic) => topic.row))));
}

function topicSections({ view, by }) {
  const { topics, groups, beta } = view;
  for (const topic of topics) topic.name = rankedWords(topic, 0.6, beta).slice(0, 10).map(([word]) => word);
  let chosen = topics.slice(0, 30).reduce((a, b) => (b.npmi > a.npmi ? b : a));
  const fewGroups = groups?.length <= 4;
  const [heading, words, documents, prevalence] = ["heading", "words", "documents", "prevalence"]
    .map((id) => html("div", { id }));
  const slider = html("input", {
    type: "range", min: 0, max: 10, value: 4, "aria-label": "From frequent to distinctive words", oninput: showWords,
  });
  const search = html("input", { type: "search", placeholder: "Find the topics with a word", oninput: mark });
  const detail = html("section", { class: "card" }, heading,
    html("label", { class: "slider note" }, "Frequent", slider, "Distinctive"), words,
    note("Dark: the word's tokens in this topic. Pale: in all topics."),
    fewGroups && [html("h3", {}, `Its mean share of a document, by ${by}`), prevalence]);

  function showWords() {
    replace(words, bars(rankedWords(chosen, 1 - slider.value / 10, beta)
      .map(([label, value, whole]) => ({ label, value, whole, text: count(value) }))));
  }
  function mark() {
    const sought = folded(search.value.trim());
    for (const topic of topics) {
      const found = topic.words.some(([word]) => folded(word).startsWith(sought));
      topic.row.hidden = !found;
      topic.bubble?.classList.toggle("faded", !found);
      for (const element of [topic.row, topic.bubble]) element?.classList.toggle("chosen", topic === chosen);
    }
  }
  function show(topic) {
    chosen = topic;
    replace(heading, html("h2", {}, `Topic ${topic.topic}`), figures([
      ["of all tokens", percent(topic.share)],
      ["coherence (NPMI)", fixed(topic.npmi)],
      ["exclusivity", fixed(topic.exclusivity, 2)]]));
    replace(documents, topDocuments(topic, view));
    if (groups) replace(prevalence, prevalenceChart(topic, view, by));
    showWords();
    mark();
  }
  function choose(topic) {
    show(topic);
    heading.scrollIntoView({ block: "nearest" });
  }

  const hasTexts = topics[0].documents.some((each) => "text" in each);
  const sections = [
    row("lead",
      card("Map of the topics", "Near ones share words. Larger ones have more tokens, and darker ones are more coherent.",
        html("div", { class: "tools" }, search), topicMap(topics, choose, mark)),
      detail),
    row(groups && !fewGroups ? "lead" : "",
      card("Its top documents", hasTexts ? "Those with the most of this topic." :
        "Those with the most of this topic. A report that is given the input also shows their texts.", documents),
      groups && !fewGroups && card(`Its share by ${by}`, "The mean share of a document's words.", prevalence)),
    groups?.length > 1 && groups.length <= 12 && row("", groupContrasts(view, by, choose)),
    row("", card("All topics", topics.length < view.count
      ? `The largest ${count(topics.length)} of ${count(view.count)}.` : "From the largest.", topicTable(topics, choose))),
  ];
  show(chosen);
  return sections;
}
