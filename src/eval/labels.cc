#include "eval/labels.h"

#include <algorithm>
#include <numeric>

#include "base/random.h"
#include "base/workers.h"
#include "eval/regression.h"
#include "kernels/nearest.h"
#include "model/vector_tables.h"
#include "search/key_lists.h"

namespace firth {
namespace {

constexpr std::size_t kMostLabels = 1000;

struct Verdicts {
  double right = 0;
  double given = 0;
  double true_ones = 0;

  double f1() const { return 2 * right / (given + true_ones); }
};

// Fits each label on the `known` rows, and gives each `asked` row as many labels as it has.
void classify(const Matrix<float>& features, std::span<const std::vector<Id>> labels,
              std::span<const std::size_t> known, std::span<const std::size_t> asked,
              std::size_t threads, std::span<Verdicts> verdicts) {
  std::vector<std::vector<float>> weights(verdicts.size());
  for_each_index(weights.size(), threads, [&](std::size_t label) {
    std::vector<float> signs(known.size());
    std::ranges::transform(known, signs.begin(), [&](std::size_t row) {
      return std::ranges::count(labels[row], label) > 0 ? 1.0F : -1.0F;
    });
    weights[label] = fit_logistic(features, known, signs);
  });
  std::vector<std::pair<float, Id>> ranking(weights.size());
  for (const std::size_t row : asked) {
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

}  // namespace

LabelScore score_labels(const ModelFile& model, const Path& path, std::size_t threads,
                        const Monitor& monitor) {
  const TensorView<float> vectors = vector_table(model);
  Labelled labelled = read_labels(model, path, monitor);
  LabelScore score{
      .keys = labelled.listed, .covered = labelled.of_key.size(), .labels = labelled.labels};
  if (score.labels > kMostLabels) {
    fail<DataError>("{} has {} distinct labels, and the limit is {}; is one column not a label?",
                    path.string(), score.labels, kMostLabels);
  }
  if (score.covered < 2 || score.labels < 2) return score;

  Matrix<float> features(score.covered, vectors.width() + 1);
  std::vector<std::vector<Id>> labels;
  for (auto& [id, own] : labelled.of_key) {
    const std::span<float> row = features[labels.size()];
    copy_unit(vectors.row(id), row.first(vectors.width()));
    row.back() = 1;  // For the intercept.
    labels.push_back(std::move(own));
  }
  std::vector<std::size_t> order(labels.size());
  std::iota(order.begin(), order.end(), 0);
  Random(0, Stream::kFolds).shuffle(std::span(order));
  const auto first = std::span(order).first(order.size() / 2);
  const auto second = std::span(order).subspan(first.size());
  std::ranges::sort(first);
  std::ranges::sort(second);
  std::vector<Verdicts> verdicts(score.labels);
  classify(features, labels, first, second, threads, verdicts);
  classify(features, labels, second, first, threads, verdicts);

  Verdicts all;
  double sum = 0;
  for (const Verdicts& each : verdicts) {
    all = {all.right + each.right, all.given + each.given, all.true_ones + each.true_ones};
    sum += each.f1();
  }
  score.micro_f1 = all.f1();
  score.macro_f1 = sum / static_cast<double>(verdicts.size());
  return score;
}

}  // namespace firth
