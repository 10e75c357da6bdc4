// What every report has, and the page as a whole.

const DROPPED = {
  min_count: "too rare",
  max_vocab: "beyond the largest vocabulary",
  max_doc_share: "in too many documents",
  stop_words: "stop words",
  vocab: "not in the given vocabulary",
  held_out: "held out",
  encoded: "addresses, headers and encoded data",
  min_docs: "in too few documents",
  min_length: "too short",
  token_pattern: "not of the pattern",
};
const spaced = (name) => name.replaceAll("_", " ");
const sentence = (name) => name[0].toUpperCase() + spaced(name).slice(1);

function trainingCard({ curve, ofTopics, account }) {
  if (curve.length === 0) return null;
  const [title, about] = ofTopics
    ? ["Likelihood by sweep", "Log-likelihood per token. It should level off."]
    : ["Loss by epoch", "The mean per example. Lower is better."];
  return card(title, about,
    curve.length > 1 && lineChart(curve.map(([x, y]) => [x, y, count(x)]), { label: title }),
    facts([
      ["At the end", fixed(curve.at(-1)[1], 4)],
      ["Reading", duration(account.seconds.read)],
      ["Training", duration(account.seconds.train)],
      account.cluster && ["Ranks", count(account.cluster.ranks)]]));
}

function scoresCard({ view: { mean, scores }, account: { held_out: held = {} }, tests: { analogies, pairs, labels } }) {
  const baselines = (score) => [["popularity", held[`popular_${score}`]], ["item-to-item counts", held[`item_to_item_${score}`]]]
    .filter(([, value]) => value !== undefined).map(([name, value]) => [`… by ${name}`, fixed(value)]);
  const covered = (test) => [`Coverage of ${test.file}`, percent(test.coverage)];
  const rows = [
    mean && [["Coherence, NPMI", fixed(mean.npmi)], ["Coherence, UMass", fixed(mean.umass)],
      ["Exclusivity", fixed(mean.exclusivity)]],
    [["held-out", "precision_at_1" in held && held], ["given", scores]].filter(([, each]) => each).flatMap(([which, each]) => [
      [`Precision at 1, on ${count(each.texts)} ${which} texts`, fixed(each.precision_at_1)],
      ["… by the commonest label", fixed(each.commonest_precision_at_1)], ["Calibration error", fixed(each.calibration_error)]]),
    "perplexity" in held && [[`Perplexity on ${count(held.tokens)} held-out tokens`, count(held.perplexity)]],
    "auc" in held && [[`AUC on ${count(held.edges)} held-out edges`, fixed(held.auc)],
      ["… by the cosine alone", fixed(held.cosine_auc)],
      "three_steps_auc" in held ? ["… by paths of three steps", fixed(held.three_steps_auc)]
        : ["… by common neighbours", fixed(held.common_neighbours_auc)]],
    "hit_rate" in held && [[`Hit rate at 10, for ${plural(held.users, "user")}`, fixed(held.hit_rate)],
      ...baselines("hit_rate"), ["NDCG at 10", fixed(held.ndcg)], ...baselines("ndcg")],
    analogies && [["Analogies, accuracy", fixed(analogies.accuracy)], covered(analogies)],
    pairs && [["Rated pairs, Spearman", fixed(pairs.spearman)], covered(pairs)],
    labels && [["Labels, Micro-F1", fixed(labels.micro_f1)], ["Labels, Micro-F1 of the commonest alone", fixed(labels.commonest_micro_f1)],
      ["Labels, Macro-F1", fixed(labels.macro_f1)], covered(labels)],
  ].filter(Boolean).flat();
  const about = mean ? "Coherence and exclusivity are means over the topics, of each one's ten top words. Higher is better."
    : rows.length === 0 && "There are none. Train with --hold-out, or give the report --analogies, --pairs or --labels.";
  return card("Scores", about, facts(rows));
}

function inputCard({ account }, noun) {
  if (account.records === 0) return null;
  const parts = account.graph ?? account.events;
  const dropped = ([reason, number]) => [`Dropped: ${DROPPED[reason] ?? spaced(reason)}`,
    parts ? count(number) : `${count(number)}\u00a0(${percent(number / account.tokens)})`];
  const ifAny = (name, number) => number > 0 && [name, count(number)];
  return card("What was read", null, facts([
    [parts ? "Rows" : "Records", count(account.records)],
    !parts && ["Tokens", count(account.tokens)],
    ...Object.entries(parts ?? {}).map(([name, number]) => ifAny(sentence(name), number)),
    ...Object.entries(account.dropped).map(dropped),
    ifAny("Phrases", account.phrases),
    ifAny("Places that could not be decoded", account.undecodable),
    [`Distinct ${noun === "documents" ? "words" : noun} kept`, count(account.vocabulary)],
    ifAny("Documents left empty", account.empty_records),
    ifAny("Vectors left untrained", account.untrained)]));
}

function settingsCard({ settings }) {
  const text = (value) => (value === true ? "yes" : typeof value === "number" && !Number.isInteger(value)
    ? String(Number(value.toPrecision(4))) : String(value));
  const given = Object.entries(settings ?? {}).filter(([, value]) => value !== false);
  return given.length > 0 &&
    card("Settings", null, facts(given.map(([name, value]) => [`--${name.replaceAll("_", "-")}`, text(value)])));
}

function showReport(data) {
  const { view, account, title: kind, noun, ofTopics } = data;
  const title = ofTopics ? `${plural(view.count, "topic")} in ${plural(view.documents, "document")}`
    : data.ofLabels ? `${plural(view.count, "label")} from ${plural(data.keys, "word")}`
    : `${count(data.keys)} ${noun} in ${plural(view.dim, "dimension")}`;
  document.title = `${data.name || kind}: ${title}`;
  replace(document.querySelector("main"),
    html("header", {},
      html("div", {},
        html("p", { class: "eyebrow" }, [kind, data.name].filter(Boolean).join(" · ")),
        html("h1", {}, title),
        !account.finished && html("p", { class: "warning" }, "Training stopped before its end.")),
      figures([
        account.graph ? ["edges", count(account.graph.edges)]
          : account.tokens > 0 && [account.events ? "events" : "tokens read", count(account.tokens)],
        ofTopics && ["distinct words", count(data.keys)],
        ofTopics && ["mean coherence", fixed(view.mean.npmi)],
        account.seconds.train > 0 && ["to train", duration(account.seconds.total)]])),
    ofTopics ? topicSections(data) : data.ofLabels ? classifierSections(data) : vectorSections(data, noun),
    row("even", trainingCard(data), html("div", { class: "stack" }, scoresCard(data), inputCard(data, noun)),
      settingsCard(data)),
    html("footer", { class: "note" }, "Made with Firth. This page is whole, and loads nothing."));
}

showReport(JSON.parse(document.getElementById("data").textContent));
