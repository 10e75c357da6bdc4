#include "classify/scoring.h"

#include <algorithm>
#include <cmath>

#include "formats/labels.h"

namespace firth {
namespace {

double threshold_at(std::size_t step) {
  return static_cast<double>(step + 1) / (LabelTally::kThresholds + 1);
}

}  // namespace

LabelTally::LabelTally(const StoredKeys& labels, const PredictOptions& options)
    : choices{LabelChoice(), LabelChoice::of(options),
              LabelChoice{kMaxKeys, static_cast<float>(threshold_at(0))}},
      names_(labels.vocabulary().keys),
      known_(labels.size()) {}

void LabelTally::add(std::string_view given,
                     const std::array<std::span<const Prediction>, 3>& predicted) {
  const auto is_own = [this](Id label) { return std::ranges::count(own_, label) > 0; };
  own_.clear();
  for_each_label(given, [&](std::string_view name) {
    if (const Id label = names_.add(name); !is_own(label)) own_.push_back(label);
  });
  of_label_.resize(std::max(known_, names_.size()));
  ++texts_;
  commonest_correct_ += is_own(0) ? 1 : 0;
  for (const Id label : own_) ++of_label_[label].given;

  for (const auto [label, probability] : predicted[0]) {
    const int correct = is_own(label) ? 1 : 0;
    first_correct_ += correct;
    gaps_[std::min(static_cast<std::size_t>(probability * gaps_.size()), gaps_.size() - 1)] +=
        double{probability} - correct;
    if (correct == 0) ++confusions_[{own_[0], label}];
  }
  const auto count = [&](PrecisionRecall& counts, Id label) {
    ++counts.predicted;
    counts.correct += is_own(label) ? 1 : 0;
  };
  for (const Prediction each : predicted[1]) count(of_label_[each.label], each.label);
  for (const auto [label, probability] : predicted[2]) {
    for (std::size_t step = 0;
         step < kThresholds && probability >= static_cast<float>(threshold_at(step)); ++step)
      count(of_threshold_[step], label);
  }
}

ClassifierScores LabelTally::scores() const {
  const auto texts = static_cast<double>(std::max<std::uint64_t>(texts_, 1));
  ClassifierScores scores{
      .texts = texts_,
      .precision_at_1 = static_cast<double>(first_correct_) / texts,
      .commonest_precision_at_1 = static_cast<double>(commonest_correct_) / texts};
  for (const double gap : gaps_) scores.calibration_error += std::abs(gap) / texts;
  for (Id label = 0; label < of_label_.size(); ++label) {
    const PrecisionRecall& counts = of_label_[label];
    if (counts.given + counts.predicted == 0) continue;
    scores.labels.push_back({counts, std::string(names_[label])});
    scores.overall.given += counts.given;
    scores.overall.predicted += counts.predicted;
    scores.overall.correct += counts.correct;
  }
  for (const auto& label : scores.labels)
    scores.macro_f1 += label.f1() / static_cast<double>(scores.labels.size());
  std::ranges::stable_sort(scores.labels, std::greater(), &PrecisionRecall::given);

  for (const auto& [pair, count] : confusions_)
    scores.confusions.push_back(
        {std::string(names_[pair.first]), std::string(names_[pair.second]), count});
  std::ranges::stable_sort(scores.confusions, std::greater(), &ClassifierScores::Confusion::texts);
  scores.confusions.resize(std::min<std::size_t>(scores.confusions.size(), 100));
  for (std::size_t step = 0; step < kThresholds; ++step) {
    scores.thresholds.push_back({of_threshold_[step], threshold_at(step)});
    scores.thresholds.back().given = scores.overall.given;
  }
  return scores;
}

ClassifierScores score_classifier(const Predictor& predictor, std::span<const Path> inputs,
                                  const PredictOptions& options, const Monitor& monitor) {
  LabelTally tally(predictor.tables.labels, options);
  const TextStream stream(predictor, inputs, options, {RecordRules::Labels::kTake});
  const Account account = stream.run(tally.choices, monitor, [&](const LabelledChunk& labelled) {
    return [&] {
      for (std::size_t i = 0; i < labelled.texts.size(); ++i)
        tally.add(labelled.chunk.labels[i],
                  {labelled.labels_of(i, 0), labelled.labels_of(i, 1), labelled.labels_of(i, 2)});
    };
  });
  if (account.records == 0) fail_without_labels();
  if (tally.unknown_labels() > 0)
    warn(monitor, "the texts have {} that the model lacks, counted as missed",
         plural(tally.unknown_labels(), "label"));
  return tally.scores();
}

}  // namespace firth
