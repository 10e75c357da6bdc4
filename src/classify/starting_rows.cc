#include "classify/starting_rows.h"

#include <cmath>
#include <numeric>

#include "base/random.h"
#include "model/word_vectors.h"

namespace firth {

std::vector<Id> numbers_of_old_labels(const ClassifierTables& old, const Vocabulary& labels) {
  std::vector<Id> numbers(old.labels.size());
  for (Id label = 0; label < numbers.size(); ++label)
    numbers[label] = labels.keys.find(old.labels[label]).value();
  return numbers;
}

StartRow start_from_vectors(const std::shared_ptr<const ModelFile>& vectors,
                            const KeyTable& words) {
  constexpr std::size_t kCommonWords = 20'000;
  const TensorView<float> table = vector_table(*vectors);
  const std::size_t common = std::min(kCommonWords, table.rows());
  std::vector<float> centre(table.width());
  for (std::size_t word = 0; word < common; ++word) {
    const std::span<const float> vector = table.row(word);
    for (std::size_t d = 0; d < centre.size(); ++d)
      centre[d] += vector[d] / static_cast<float>(common);
  }
  const auto subwords =
      has_subwords(*vectors) ? std::make_shared<const Subwords>(*vectors) : nullptr;
  const auto trained = trained_flags(*vectors).all();
  return [vectors, table, centre, subwords, trained, &words](Id row, std::span<float> values) {
    if (row >= words.size()) return;
    const auto vector = values.first(centre.size());
    if (const auto word = vectors->find(words[row]); word && (subwords || trained[*word] != 0)) {
      std::ranges::copy(table.row(*word), vector.begin());
    } else if (subwords) {
      std::ranges::copy(subwords->vector_of(words[row]), vector.begin());
    }
    if (is_zero(vector)) return;
    std::ranges::transform(vector, centre, vector.begin(), std::minus());
    const float length =
        std::sqrt(std::inner_product(vector.begin(), vector.end(), vector.begin(), 0.0F));
    for (float& value : vector) value = length > 0 ? value / length : 0;
  };
}

std::array<StartRow, 2> start_from_classifier(const std::shared_ptr<const ModelFile>& model,
                                              std::vector<Id> old_rows, const Vocabulary& labels,
                                              const LabelTree& tree, const Monitor& monitor) {
  const auto old = std::make_shared<const ClassifierTables>(*model);
  const ClassifierSettings settings = old->space.settings;
  const std::vector<Id> new_labels = numbers_of_old_labels(*old, labels);
  std::vector<Id> old_outputs(labels.size(), kNewRow);
  if (!settings.tree) {
    for (Id label = 0; label < new_labels.size(); ++label) old_outputs[new_labels[label]] = label;
  } else if (new_labels.size() == labels.size() && old->tree.renumbered(new_labels) == tree) {
    std::iota(old_outputs.begin(), old_outputs.end(), 0);
  } else {
    warn(monitor,
         "the labels have a new tree, whose nodes start afresh; give texts of all the labels");
  }

  const auto features = [model, old, settings, new_labels, old_rows = std::move(old_rows)](
                            Id row, std::span<float> values) {
    if (old_rows[row] == kNewRow) return;
    const std::span<const float> stored = old->rows.row(old_rows[row]);
    std::ranges::copy(stored.first(settings.dim), values.begin());
    const std::size_t first = settings.first_linear_column();
    for (Id label = 0; settings.linear && label < new_labels.size(); ++label)
      values[first + new_labels[label]] = stored[first + label];
  };
  const auto outputs = [model, old, settings, old_outputs](Id row, std::span<float> values) {
    const auto vector = values.first(settings.dim);
    if (old_outputs[row] != kNewRow) {
      std::ranges::copy(old->output_rows[old_outputs[row]].first(settings.dim), vector.begin());
    } else if (!settings.linear) {  // A new label needs a direction of its own.
      Random random(0, Stream::kInitialRow, row);
      for (float& value : vector) value = (random.uniform() - 0.5F) * unit_spread(settings.dim);
    }
  };
  return {features, outputs};
}

}  // namespace firth
