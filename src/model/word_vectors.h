// The vector of any word: its row if it is a key, or else what its n-grams give.
#pragma once

#include "model/subwords.h"
#include "model/vector_tables.h"

namespace firth {

// For a word that is no key of a model with subwords. It is spelled as the tokeniser would spell
// it.
inline std::vector<float> subword_vector(const ModelFile& model, std::string_view word) {
  return Subwords(model).vector_of(model.tokenizer() == Tokenizer::kWords ? model.normalized(word)
                                                                          : std::string(word));
}

inline bool is_zero(std::span<const float> vector) {
  return std::ranges::all_of(vector, [](float value) { return value == 0; });
}

// None if the model has nothing but a random vector or zeros for it.
inline std::optional<std::vector<float>> find_vector(const ModelFile& model,
                                                     std::string_view word) {
  if (const auto id = has_subwords(model) ? model.find_typed(word) : find_trained(model, word)) {
    const std::span<const float> row = vector_table(model).row(*id);
    return std::vector(row.begin(), row.end());
  }
  if (!has_subwords(model)) return std::nullopt;
  std::vector<float> vector = subword_vector(model, word);
  return is_zero(vector) ? std::nullopt : std::optional(std::move(vector));
}

}  // namespace firth
