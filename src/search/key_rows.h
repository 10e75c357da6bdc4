// A search as a matrix product: rows for the keys and for the questions, whose dot products are the
// scores.
#pragma once

#include "base/matrix.h"
#include "search/neighbours.h"

namespace firth {

// Without biases, rows have length one and the score is the cosine. With them, the score is the dot
// product of a key's vector with the question's `offset`, plus the key's bias.
class KeyRows {
 public:
  KeyRows(const ModelFile& model, std::span<const float> biases, Among among);

  const Among& among() const { return among_; }
  std::size_t width() const { return vectors_.width() + (biases_.empty() ? 0 : 1); }
  bool is_trained(Id key) const { return trained_[key] != 0; }
  // False for an untrained key, and for one that the question names.
  bool may_answer(const Question& question, Id key) const;

  // `row` is the first `width()` numbers of a row of a `Matrix`, whose other numbers are zero.
  void load(Id key, std::span<float> row) const;
  void prefetch(Id key) const;
  Matrix<float> queries(std::span<const Question> questions) const;

 private:
  TensorView<float> vectors_;
  std::span<const std::uint8_t> trained_;
  std::span<const float> biases_;
  Among among_;
};

}  // namespace firth
