#include "eval/labels.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/progress.h"
#include "base/random.h"
#include "base/workers.h"
#include "eval/regression.h"
#include "kernels/nearest.h"
#include "model/vector_tables.h"

namespace firth {
namespace {

struct Verdicts {
  double right = 0;
  double given = 0;
  double true_ones = 0;

  double f1() const { return 2 * right / (given + true_ones); }
};

// The labelled keys, as the rows of a regression.
struct LabelledRows {
  LabelledRows(const ModelFile& model, const Labelled& labelled) : distinct(labelled.names.size()) {
    const TensorView<float> vectors = vector_table(model);
    features = {labelled.of_key.size(), vectors.width() + 1};
    for (const auto& [id, own] : labelled.of_key) {
      fill(vectors.row(id), features[labels.size()]);
      labels.push_back(own);
    }
  }

  static void fill(std::span<const float> vector, std::span<float> row) {
    row.back() = 0;  // `copy_unit` may take it for padding.
    copy_unit(vector, row.first(vector.size()));
    row.back() = 1;  // For the intercept.
  }

  // The weights of each label against the rest, from the `known` rows.
  std::vector<std::vector<float>> fit(std::span<const std::size_t> known, std::size_t threads,
                                      ProgressCounter& progress) const {
    std::vector<std::vector<float>> weights(distinct);
    for_each_index(distinct, threads, [&](std::size_t label) {
      std::vector<float> signs(known.size());
      std::ranges::transform(known, signs.begin(), [&](std::size_t row) {
        return std::ranges::count(labels[row], label) > 0 ? 1.0F : -1.0F;
      });
      weights[label] = fit_logistic(features, known, signs);
      progress.add();
    });
    return weights;
  }

  std::size_t distinct;
  Matrix<float> features;
  std::vector<std::vector<Id>> labels;
};

// Fits each label on the `known` rows, and gives each `asked` row as many labels as it has.
void classify(const LabelledRows& rows, std::span<const std::size_t> known,
              std::span<const std::size_t> asked, std::size_t threads, ProgressCounter& progress,
              std::span<Verdicts> verdicts) {
  const auto& [distinct, features, labels] = rows;
  const std::vector<std::vector<float>> weights = rows.fit(known, threads, progress);
  std::vector<std::pair<float, Id>> ranking(weights.size());
  for (const std::size_t row : asked) {
    Interruption::point();
    for (Id label = 0; label < weights.size(); ++label)
      ranking[label] = {-padded_dot(features[row].data(), weights[label]), label};
    std::ranges::partial_sort(ranking, ranking.begin() + labels[row].size());
    for (std::size_t i = 0; i < labels[row].size(); ++i) {
      const Id guess = ranking[i].second;
      ++verdicts[labels[row][i]].true_ones;
      ++verdicts[guess].given;
      verdicts[guess].right += std::ranges::count(labels[row], guess) > 0 ? 1 : 0;
    }
  }
}

// Micro-F1 if each row gets as many of the commonest labels as it has labels.
double commonest_micro_f1(const LabelledRows& rows) {
  std::vector<std::size_t> counts(rows.distinct);
  for (const std::vector<Id>& own : rows.labels) {
    for (const Id label : own) ++counts[label];
  }
  std::vector<Id> commonest(rows.distinct);
  std::iota(commonest.begin(), commonest.end(), 0);
  std::ranges::stable_sort(commonest, std::greater(), [&](Id label) { return counts[label]; });
  double right = 0;
  for (const std::vector<Id>& own : rows.labels) {
    for (const Id guess : std::span(commonest).first(own.size()))
      right += std::ranges::count(own, guess) > 0 ? 1 : 0;
  }
  return right / static_cast<double>(std::reduce(counts.begin(), counts.end()));
}

}  // namespace

LabelScore score_labels(const ModelFile& model, const Labelled& labelled, std::size_t threads) {
  const LabelledRows rows(model, labelled);
  LabelScore score{.keys = labelled.listed, .covered = rows.labels.size(), .labels = rows.distinct};
  if (score.covered < 2 || score.labels < 2) return score;

  std::vector<std::size_t> order(rows.labels.size());
  std::iota(order.begin(), order.end(), 0);
  Random(0, Stream::kFolds).shuffle(std::span(order));
  const auto first = std::span(order).first(order.size() / 2);
  const auto second = std::span(order).subspan(first.size());
  std::ranges::sort(first);
  std::ranges::sort(second);
  std::vector<Verdicts> verdicts(score.labels);
  ProgressCounter progress(Progress::Stage::kScoring, 2 * rows.distinct);
  classify(rows, first, second, threads, progress, verdicts);
  classify(rows, second, first, threads, progress, verdicts);

  Verdicts all;
  double sum = 0;
  for (const Verdicts& each : verdicts) {
    all = {all.right + each.right, all.given + each.given, all.true_ones + each.true_ones};
    sum += each.f1();
  }
  score.micro_f1 = all.f1();
  score.commonest_micro_f1 = commonest_micro_f1(rows);
  score.macro_f1 = sum / static_cast<double>(verdicts.size());
  return score;
}

void predict_labels(const ModelFile& model, const Path& path, std::size_t top, std::size_t threads,
                    const Monitor& monitor, const TakePrediction& take) {
  const TensorView<float> vectors = vector_table(model);
  const Labelled labelled = read_labels(model, path, monitor);
  const LabelledRows rows(model, labelled);
  if (rows.distinct < 2) {
    fail<DataError>("{} gives only the label {}; label some keys that are something else",
                    path.string(), excerpt(labelled.names[0]));
  }
  std::vector<std::size_t> all(rows.labels.size());
  std::iota(all.begin(), all.end(), 0);
  ProgressCounter progress(Progress::Stage::kInferring, rows.distinct);
  const std::vector<std::vector<float>> weights = rows.fit(all, threads, progress);
  const bool exclusive =
      std::ranges::all_of(rows.labels, [](auto& own) { return own.size() == 1; });

  if (labelled.listed > all.size()) {
    warn(monitor, "of the {} keys of {}, {} nothing", labelled.listed, path.string(),
         plural(labelled.listed - all.size(), "has no trained vector, and teaches",
                "have no trained vector, and teach"));
  }
  const auto trained = trained_flags(model).all();
  if (const auto untrained = std::ranges::count(trained, 0); untrained > 0)
    warn(monitor, "{} no label",
         plural(untrained, "key is untrained, and gets", "keys are untrained, and get"));
  if (std::ranges::count(trained, 0) + all.size() == model.size())
    warn(monitor, "{} labels every key, so there is none to predict", path.string());
  top = std::min(top, rows.distinct);
  Matrix<float> features(1, rows.features.width());
  std::vector<std::pair<double, Id>> ranking(rows.distinct);
  for (Id key = 0; key < model.size(); ++key) {
    if (trained[key] == 0 || labelled.of_key.contains(key)) continue;
    Interruption::point();
    LabelledRows::fill(vectors.row(key), features[0]);
    double total = 0;
    for (Id label = 0; label < rows.distinct; ++label) {
      const double probability = sigmoid(padded_dot(features.data(), weights[label]));
      ranking[label] = {-probability, label};
      total += probability;
    }
    std::ranges::partial_sort(ranking, ranking.begin() + top);
    for (std::size_t rank = 0; rank < top; ++rank) {
      const auto probability = static_cast<float>(-ranking[rank].first / (exclusive ? total : 1));
      take({model.key(key), labelled.names[ranking[rank].second], probability, rank + 1});
    }
  }
}

}  // namespace firth
