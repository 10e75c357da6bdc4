#include "classify/tables.h"

#include <bit>

#include "model/vector_tables.h"

namespace firth {
namespace {

FeatureSpace stored_space(const ModelFile& model) {
  FeatureSpace space = {ClassifierSettings::of(model), model.size()};
  if (model.has(kBucketIndexTensor)) {
    const auto cells = divide_up(space.settings.hasher.buckets, BucketCell::kBuckets);
    const auto numbers = model.table<std::uint32_t>(kBucketIndexTensor, cells).all();
    if (numbers.size() != 2 * cells) model.fail_damaged("its buckets are malformed");
    space.index = {reinterpret_cast<const BucketCell*>(numbers.data()), cells};
    for (std::uint32_t rows = 0; const BucketCell cell : space.index) {
      if (cell.rows_before != rows) model.fail_damaged("its buckets are malformed");
      rows += std::popcount(cell.bits);
    }
  }
  if (model.has(kFeatureWeightsTensor))
    space.weights = model.table<float>(kFeatureWeightsTensor, space.rows()).all();
  return space;
}

LabelTree stored_label_tree(const ModelFile& model, const StoredKeys& labels) {
  if (!model.has(kLabelTreeTensor)) return LabelTree::huffman(labels.counts().all());
  LabelTree::Children children(labels.size() - 1);
  const auto stored = model.view<Id>(kLabelTreeTensor).slice(0, 2 * children.size());
  for (std::size_t i = 0; i < stored.size(); ++i) children[i / 2][i % 2] = stored[i];
  auto tree = LabelTree::of(std::move(children));
  if (!tree) model.fail_damaged("its tree of labels is malformed");
  return std::move(*tree);
}

}  // namespace

ClassifierTables::ClassifierTables(const ModelFile& file)
    : model(file),
      space(stored_space(file)),
      labels(file, kLabelsPrefix),
      rows(file.table<float>(kFeatureRowsTensor, space.rows())),
      rows_to_score_(rows),
      scored_dim_(space.settings.dim) {
  const ClassifierSettings& settings = space.settings;
  if (labels.size() == 0 || rows.width() != settings.width(labels.size()))
    model.fail_damaged("its tables differ in dimension");
  const std::size_t outputs = settings.outputs(labels.size());
  if (settings.tree) tree = stored_label_tree(model, labels);
  if (settings.dim > 0) {
    const auto stored = model.table<float>(kOutputTensor, outputs);
    if (stored.width() < settings.dim) model.fail_damaged("its tables differ in dimension");
    output_rows = {stored.all(), stored.width()};
  }
  offsets.resize(outputs);
  if (model.has(kLabelOffsetsTensor))
    std::ranges::copy(model.table<float>(kLabelOffsetsTensor, outputs).slice(0, outputs),
                      offsets.begin());
  if (settings.linear) direct_ = {settings.first_linear_column(), rows.width()};
  if (model.has(kScoreRowsTensor)) {
    rows_to_score_ = model.table<float>(kScoreRowsTensor, space.rows());
    scored_dim_ = 0;
    direct_ = {0, std::min(outputs, rows_to_score_.width())};
  }
}

PlainRows ClassifierTables::rows_to_score() const {
  return {rows_to_score_.all(), rows_to_score_.width()};
}

float ClassifierTables::score(const float* pooled, std::size_t output) const {
  float sum = output < direct_.size() ? pooled[direct_.first + output] : 0;
  if (scored_dim_ > 0) add_dots(output_rows, output, {pooled, scored_dim_}, {&sum, 1});
  return sum;
}

void ClassifierTables::add_scores(const float* pooled, std::span<float> scores) const {
  for (std::size_t i = 0; i < direct_.size(); ++i) scores[i] += pooled[direct_.first + i];
  if (scored_dim_ > 0) add_dots(output_rows, 0, {pooled, scored_dim_}, scores);
}

}  // namespace firth
