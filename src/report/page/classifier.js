// A classifier's labels with their strongest words, its confusions, and the effect of a threshold.

function labelCards({ labels, count: total, scores }) {
  const detail = html("section", { class: "card", id: "label" });
  const show = ({ label, texts, words, scores: own }) => {
    const mistakes = (scores?.confusions ?? []).filter(({ given }) => given === label).slice(0, 5);
    replace(detail,
      html("h2", { dir: "auto" }, label),
      figures([["texts in training", count(texts)], own && ["precision", fixed(own.precision)],
        own && ["recall", fixed(own.recall)], own && ["F1", fixed(own.f1)]]),
      note("The words that speak most for it, each by the log-odds that it gives when it stands alone."),
      bars(words.map(([word, strength]) => ({ label: word, value: strength, text: fixed(strength, 1) }))),
      mistakes.length > 0 &&
        note("Most often taken for: ", mistakes.map(({ predicted, texts: n }) => `${predicted} (${count(n)})`).join(", ")));
  };
  show(labels[0]);
  const about = (scores ? "F1 of each label." : "Texts in training." ) +
    (total > labels.length ? ` These are the commonest ${labels.length} of ${count(total)}.` : "") + " Choose one to see its words.";
  const items = labels.map((each) => ({
    label: each.label,
    value: scores ? each.scores?.f1 ?? 0 : each.texts,
    text: scores ? fixed(each.scores?.f1, 2) : count(each.texts),
    onclick: () => show(each),
  }));
  return row("even", card("Labels", about, html("div", { class: "long-list wide-labels" }, bars(items, scores ? 1 : undefined))), detail);
}

function thresholdCard({ thresholds }) {
  const reached = thresholds.filter(({ predicted }) => predicted > 0).reverse();
  const title = "Precision against recall";
  return card(title, "Each point gives every label whose probability reaches a threshold, from 0.95 on the left to 0.05 on the right.",
    reached.length > 1 && lineChart(reached.map(({ recall, precision }) => [recall, precision, `recall ${fixed(recall, 2)}`]), { label: title }),
    facts(thresholds.filter((_, step) => step % 4 === 1).map(({ threshold, precision, recall }) =>
      [`--threshold ${threshold}`, `precision ${fixed(precision)}, recall ${fixed(recall)}`])));
}

function classifierSections({ view }) {
  const { scores } = view;
  if (!scores) {
    return [labelCards(view),
      note("Give the report labelled texts that the model has not seen, for its confusions, precision and recall.")];
  }
  const confusions = scores.confusions.slice(0, 15).map(({ given, predicted, texts }) =>
    ({ label: `${given} → ${predicted}`, value: texts, text: count(texts) }));
  return [labelCards(view),
    row("even",
      card("Confusions", confusions.length > 0 ? "A text's own label, and the wrong one that it got first." : "There are none.",
        html("div", { class: "wide-labels" }, bars(confusions))),
      thresholdCard(scores))];
}
