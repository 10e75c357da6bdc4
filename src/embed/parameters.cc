#include "embed/parameters.h"

#include <algorithm>
#include <cmath>

#include "base/workers.h"
#include "model/vector_tables.h"

namespace firth {

void fail_diverged(double rate) {
  fail<Error>("training diverged at --rate {}; use a lower rate", rate);
}

Parameters::Parameters(const Vocabulary& vocabulary, const Objective& objective,
                       const WordOptions& options, std::size_t threads)
    : vocabulary_(vocabulary),
      objective_(objective),
      dim_(options.dim.value()),
      rate_(options.rate.value()),
      adagrad_(options.optimizer == Optimizer::kAdagrad),
      inputs_(vocabulary.size(), padded<float>(dim_) * (adagrad_ ? 2 : 1)),
      outputs_(objective.word_rows() + objective.tree_rows(), inputs_.width()),
      trained_(vocabulary.size()) {
  // Averaging shrinks the noise that breaks the symmetry, so the members of a bag start larger.
  const auto dim = static_cast<float>(dim_);
  const float spread = options.method == WordMethod::kCbow ? 1.4F / std::sqrt(dim) : 2 / dim;
  run_workers(threads, [&](std::size_t worker, const std::stop_token&) {
    std::vector<float> row(dim_);
    for (std::size_t id = inputs_.rows() * worker / threads;
         id < inputs_.rows() * (worker + 1) / threads; ++id) {
      Random random(options.seed, Stream::kInitialRow, id);
      for (float& value : row) value = (random.uniform() - 0.5F) * spread;
      inputs_.set(static_cast<Id>(id), 0, row);
    }
  });
}

std::vector<Parameters::Part> Parameters::parts(bool state) const {
  const std::size_t word_rows = objective_.word_rows();
  std::vector<Part> all = {
      {kVectorsTensor, &Parameters::inputs_, 0, inputs_.rows(), 0},
      {kOutputTensor, &Parameters::outputs_, 0, word_rows, 0},
      {kTreeTensor, &Parameters::outputs_, static_cast<Id>(word_rows), objective_.tree_rows(), 0}};
  std::erase_if(all, [](const Part& part) { return part.rows == 0; });
  if (state && adagrad_) {
    for (Part part : std::vector(all)) {
      part.tensor = "state.squares." + part.tensor;
      part.first_column = padded<float>(dim_);
      all.push_back(part);
    }
  }
  return all;
}

TensorView<float> Parameters::stored(const ModelFile& model, const Part& part,
                                     std::size_t rows) const {
  TensorView<float> view = model.table<float>(part.tensor, rows);
  if (view.width() != dim_) model.fail_damaged("its tables differ in dimension");
  return view;
}

void Parameters::load(const ModelFile& model, const Part& part) {
  const TensorView<float> view = stored(model, part, part.rows);
  for (Id row = 0; row < part.rows; ++row) {
    (this->*part.table).set(part.first_row + row, part.first_column, view.row(row));
  }
}

void Parameters::inherit(const ModelFile& model, const Monitor& monitor) {
  const Vocabulary old = model.vocabulary();
  std::vector<Id> new_ids(old.size());
  const auto was_trained = trained_flags(model).all();
  for (Id id = 0; id < old.size(); ++id) {
    new_ids[id] = vocabulary_.keys.find(old.keys[id]).value();
    trained_[new_ids[id]] = was_trained[id];
  }
  for (const Part& part : parts(false)) {
    if (!model.has(part.tensor)) {
      warn(monitor, "{} has no {} vectors, so those start from zero", model.name(), part.tensor);
    } else if (part.tensor != kTreeTensor) {
      const TensorView<float> view = stored(model, part, old.size());
      for (Id id = 0; id < old.size(); ++id) (this->*part.table).set(new_ids[id], 0, view.row(id));
    } else if (std::ranges::is_sorted(new_ids) && HuffmanTree(old.counts) == objective_.tree()) {
      load(model, part);
    } else {
      warn(monitor, "the new counts give a new Huffman tree, whose nodes start from zero");
    }
  }
}

void Parameters::restore(const ModelFile& checkpoint) {
  for (const Part& part : parts(true)) load(checkpoint, part);
  const auto flags = trained_flags(checkpoint).all();
  trained_.assign(flags.begin(), flags.end());
}

void Parameters::save(ModelDraft& draft, bool state) const {
  for (const Part& part : parts(state)) {
    const auto stream = [this, part](const Sink& sink) {
      std::vector<float> values(dim_);
      for (Id row = 0; row < part.rows; ++row) {
        (this->*part.table).pull(part.first_row + row, part.first_column, values);
        int faults = 0;
        for (const float value : values) faults += std::isfinite(value) ? 0 : 1;
        if (faults > 0) fail_diverged(rate_);
        sink(bytes_of(std::span(values)));
      }
    };
    draft.tensors.push_back(streamed_tensor<float>(part.tensor, {part.rows, dim_}, stream));
  }
  draft.tensors.push_back(tensor_of(kTrainedTensor, std::span(trained_)));
  draft.account.untrained = untrained();
}

std::size_t Parameters::untrained() const { return std::ranges::count(trained_, 0); }

}  // namespace firth
