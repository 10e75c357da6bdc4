#include "search/key_rows.h"

#include "kernels/nearest.h"
#include "model/vector_tables.h"

namespace firth {

KeyRows::KeyRows(const ModelFile& model, std::span<const float> biases, Among among)
    : vectors_(vector_table(model)),
      trained_(trained_flags(model).all()),
      biases_(biases),
      among_{std::min(among.count, model.size()), among.ids} {}

bool KeyRows::may_answer(const Question& question, Id key) const {
  return is_trained(key) &&
         std::ranges::count(question.plus, key) + std::ranges::count(question.minus, key) == 0 &&
         !std::ranges::binary_search(question.unwanted, key);
}

// A key's bias is one more column, which each query multiplies by 1.
void KeyRows::load(Id key, std::span<float> row) const {
  if (biases_.empty()) {
    copy_unit(vectors_.row(key), row);
  } else {
    *std::ranges::copy(vectors_.row(key), row.begin()).out = biases_[key];
  }
}

void KeyRows::prefetch(Id key) const {
  prefetch_bytes(vectors_.row(key).data(), vectors_.width() * sizeof(float));
}

Matrix<float> KeyRows::queries(std::span<const Question> questions) const {
  Matrix<float> result(questions.size(), width());
  Matrix<float> unit(1, width());
  for (std::size_t q = 0; q < questions.size(); ++q) {
    const std::span<float> query = result[q];
    std::ranges::copy(questions[q].offset, query.begin());
    if (!biases_.empty()) {
      query.back() = 1;
      continue;
    }
    const auto add = [&](Id key, float sign) {
      load(key, unit[0]);
      for (std::size_t i = 0; i < query.size(); ++i) query[i] += sign * unit[0][i];
    };
    for (const Id key : questions[q].plus) add(key, 1);
    for (const Id key : questions[q].minus) add(key, -1);
    std::ranges::copy(query, unit[0].begin());
    copy_unit(unit[0], query);
  }
  return result;
}

}  // namespace firth
