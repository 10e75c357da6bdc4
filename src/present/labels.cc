#include "present/labels.h"

#include "classify/text_stream.h"
#include "kinds/text_options.h"
#include "model/internals.h"

namespace firth {
namespace {

LabelMatrix label_matrix(const LabelLists& lists, std::size_t labels,
                         const PredictOptions& options) {
  LabelMatrix matrix = {std::min<std::size_t>(options.top.value_or(1), labels)};
  for (const auto& list : lists) matrix.width = std::max(matrix.width, list.size());
  matrix.labels.resize(lists.size() * matrix.width, labels);
  matrix.probabilities.resize(matrix.labels.size());
  for (std::size_t text = 0; text < lists.size(); ++text) {
    for (std::size_t at = text * matrix.width; const auto [label, probability] : lists[text]) {
      matrix.labels[at] = label;
      matrix.probabilities[at++] = probability;
    }
  }
  return matrix;
}

}  // namespace

bool has_labels(const Model& model) { return file_of(model).has_labels(); }

LabelMatrix predict_texts(const Classifier& model, std::span<const std::string_view> texts,
                          const PredictOptions& options, const Monitor& monitor) {
  return label_matrix(model.predict(texts, options, monitor), model.labels(), options);
}

LabelMatrix predict_inputs(const Classifier& model, const std::vector<Path>& inputs,
                           PredictOptions options, const Monitor& monitor) {
  const LabelChoice choice = LabelChoice::of(options);
  options.id_column.clear();  // A row without an id would be dropped.
  resolve_input_format(inputs, options, false);
  const Predictor predictor(file_of(model));
  LabelLists lists;
  TextStream(predictor, inputs, options, {})
      .run({&choice, 1}, monitor, [&](const LabelledChunk& labelled) {
        return [&] {
          for (std::size_t i = 0; i < labelled.texts.size(); ++i)
            lists.emplace_back(labelled.labels_of(i).begin(), labelled.labels_of(i).end());
        };
      });
  return label_matrix(lists, model.labels(), options);
}

}  // namespace firth
