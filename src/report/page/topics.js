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

// The attributes of an element that stands for a topic.
const chooser = (topic, choose) => ({
  tabindex: 0,
  onclick: () => choose(topic),
  onkeydown: (event) => event.key === "Enter" && choose(topic),
});

function typicalDocuments(topic, { groups }) {
  const words = new Set(topic.words.map(([word]) => folded(word)));
  return topic.documents.map(({ id, share, text, group }) =>
    html("div", { class: "document" },
      note(html("b", {}, id), ` · ${percent(share)} of its words`, groups && ` · ${groups[group].name}`),
      text && html("p", { class: "excerpt", dir: "auto", tabindex: 0 }, highlighted(text, words))));
}

// Sets each topic's `row`.
function topicTable(topics, choose) {
  const cells = (tag, values) => values.map((value, i) =>
    html(tag, { class: ["", "words", "", "wide-only", "wide-only", "wide-only"][i] }, value));
  for (const topic of topics) {
    topic.row = html("tr", chooser(topic, choose), cells("td", [
      topic.topic, [topic.name && [html("b", {}, topic.name), " · "], topic.terms.join(", ")], percent(topic.share),
      count(topic.main), fixed(topic.npmi), fixed(topic.exclusivity, 2)]));
  }
  return html("div", { class: "scroll" }, html("table", { id: "topics" },
    html("thead", {}, html("tr", {}, cells("th", ["Topic", "Words", "Share", "Main in", "Coherence", "Exclusivity"]))),
    html("tbody", {}, topics.map((topic) => topic.row))));
}

// The most coherent topic is often boilerplate, or a list that a few documents repeat. A subject is
// also the main topic of many documents, and has words of its own.
function openingTopic(topics) {
  const named = topics.filter((topic) => topic.name);
  const merit = (topic) => topic.main * Math.max(0.01, topic.npmi) * topic.exclusivity ** 2;
  return (named.length > 0 ? named : topics).reduce((a, b) => (merit(b) > merit(a) ? b : a));
}

// The topics that list a word which starts so, or that have a fifth of the tokens of such a word.
function searchTopics(sought, { topics, words }) {
  const matches = sought ? words.filter((word) => (word.folded ??= folded(word[0])).startsWith(sought)) : [];
  const best = matches.find((word) => word.folded === sought) ?? matches[0];
  const homes = (word) => Array.from({ length: word.length / 2 - 1 }, (_, i) =>
    ({ number: word[2 + 2 * i], share: word[3 + 2 * i] / word[1] }));
  const numbers = new Set((best?.folded === sought ? [best] : matches).flatMap((word) =>
    homes(word).filter(({ share }, i) => i === 0 || share >= 0.2).map(({ number }) => number)));
  const found = topics.filter((topic) => numbers.has(topic.topic) || folded(topic.name).includes(sought) ||
    topic.words.some(([word]) => folded(word).startsWith(sought)));
  return { found: new Set(found), word: best && { key: best[0], tokens: best[1], homes: homes(best) } };
}

function topicSections({ view, by, time, keys }) {
  const { topics, groups, periods, effects, beta } = view;
  for (const topic of topics) topic.terms = rankedWords(topic, 0.6, beta).slice(0, 10).map(([word]) => word);
  const numbered = (number) => topics.find((topic) => topic.topic === number);
  const linked = () => numbered(Number(/^#topic-(\d+)$/.exec(location.hash)?.[1]));
  const hasAddress = location.protocol !== "about:"; // In a notebook it has none.
  let chosen = linked() ?? openingTopic(topics);
  const fewGroups = groups?.length <= 4;
  const [heading, words, documents, prevalence, changes, answer] =
    ["heading", "words", "documents", "prevalence", "effects", "answer"].map((id) => html("div", { id }));
  const slider = html("input", {
    type: "range", min: 0, max: 10, value: 4, "aria-label": "From frequent to distinctive words", oninput: showWords,
  });
  const search = html("input", { type: "search", placeholder: "Find any word, or a topic's name", oninput: mark });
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
    const { found, word } = searchTopics(sought, view);
    const link = ({ number, share }) => numbered(number) && html("button",
      { class: "tool", onclick: () => choose(numbered(number)) }, `${topicLabel(numbered(number), 2)}: ${percent(share)}`);
    replace(answer, word ? html("div", { class: "legend note" },
      html("span", {}, html("b", {}, word.key), `, ${plural(word.tokens, "token")}`), word.homes.map(link))
      : sought && found.size === 0 && note(view.words.length < keys
        ? `None of the ${count(view.words.length)} commonest words starts so.` : "No word of the model starts so."));
    for (const topic of topics) {
      topic.row.hidden = !found.has(topic);
      topic.bubble?.classList.toggle("faded", !found.has(topic));
      for (const element of [topic.row, topic.bubble]) element?.classList.toggle("chosen", topic === chosen);
    }
  }
  function show(topic) {
    chosen = topic;
    replace(heading, html("div", { class: "title" },
      html("h2", { dir: "auto" }, `Topic ${topic.topic}`, topic.name && `: ${topic.name}`),
      hasAddress && html("a", { class: "note", href: `#topic-${topic.topic}` }, "Link")), figures([
      ["of all tokens", percent(topic.share)],
      ["coherence (NPMI)", fixed(topic.npmi)],
      ["exclusivity", fixed(topic.exclusivity, 2)]]));
    replace(documents, typicalDocuments(topic, view));
    if (effects.length > 0) replace(changes, effectsChart(topic, view));
    if (groups) replace(prevalence, prevalenceChart(topic, view, by));
    showWords();
    mark();
  }
  function choose(topic) {
    show(topic);
    if (hasAddress) history.replaceState(null, "", `#topic-${topic.topic}`);
    heading.scrollIntoView({ block: "nearest" });
  }
  addEventListener("hashchange", () => linked() && choose(linked()));

  const hasTexts = topics[0].documents.some((each) => "text" in each);
  const beside = [
    groups && !fewGroups && card(`Its share by ${by}`, "The mean share of a document's words.", prevalence),
    effects.length > 0 && card("What changes its share", "In percentage points, with the other covariates held " +
      "fixed; a level is set against all others. The 95% intervals take the topics as known.", changes),
  ].filter(Boolean);
  const sections = [
    row("lead",
      card("Map of the topics", "Near ones share words. Larger ones have more tokens, and darker ones are more coherent.",
        html("div", { class: "tools" }, search), answer, topicMap(topics, choose, mark)),
      detail),
    row(beside.length > 0 ? "lead" : "",
      card("Its typical documents", "Mostly of this topic, with many of its words, and of a usual length. " +
        (hasTexts ? "Click one for more of it." : "A report that is given the input also shows their texts."), documents),
      beside.length > 0 && html("div", { class: "stack" }, beside)),
    groups?.length > 1 && row("", heatMap(view, by, choose)),
    periods ? row("", timeCharts(topics, periods, (topic) => topic.over_time, `Topics over time (${time})`, choose))
      : isSeries(groups) && row("", timeCharts(topics, groups, (topic) => topic.by, `Topics along ${by}`, choose)),
    groups?.length > 1 && groups.length <= 12 && !isSeries(groups) && row("", groupContrasts(view, by, choose)),
    row("", card("All topics", topics.length < view.count
      ? `The largest ${count(topics.length)} of ${count(view.count)}.` : "From the largest.", topicTable(topics, choose))),
  ];
  show(chosen);
  return sections;
}
