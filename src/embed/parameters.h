// The rows that a vector trainer learns: how they start, and how they reach the model file.
#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "embed/objective.h"
#include "model/model_file.h"
#include "store/table.h"

namespace firth {

[[noreturn]] void fail_diverged(double rate);

class Parameters {
 public:
  // Input rows start small and random, and output rows at zero. The vocabulary and the objective
  // must outlive this.
  Parameters(const Vocabulary& vocabulary, const Objective& objective, const WordOptions& options,
             std::size_t threads);

  // Takes the rows of the keys that `model` has, wherever they are in this vocabulary.
  void inherit(const ModelFile& model, const Monitor& monitor);
  void restore(const ModelFile& checkpoint);
  void save(ModelDraft& draft, bool state) const;

  // Threads may call it. It writes once per key, so that the flags stay in every core's cache.
  void mark_trained(Id key) {
    const std::atomic_ref flag(trained_[key]);
    if (flag.load(std::memory_order_relaxed) == 0) flag.store(1, std::memory_order_relaxed);
  }

  Table<float>& inputs() { return inputs_; }
  Table<float>& outputs() { return outputs_; }
  std::size_t untrained() const;

 private:
  // The rectangle of a table that one tensor holds.
  struct Part {
    std::string tensor;
    Table<float> Parameters::* table;
    Id first_row;
    std::size_t rows;
    std::size_t first_column;
  };
  std::vector<Part> parts(bool state) const;
  TensorView<float> stored(const ModelFile& model, const Part& part, std::size_t rows) const;
  void load(const ModelFile& model, const Part& part);

  const Vocabulary& vocabulary_;
  const Objective& objective_;
  std::size_t dim_;
  double rate_;
  bool adagrad_;
  Table<float> inputs_;
  Table<float> outputs_;
  std::vector<std::uint8_t> trained_;
};

}  // namespace firth
