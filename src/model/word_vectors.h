// The vector of any word, for scoring and for queries.
#pragma once

#include "model/vector_tables.h"

namespace firth {

// None if the model has no trained vector for it.
inline std::optional<std::vector<float>> find_vector(const ModelFile& model,
                                                     std::string_view word) {
  const auto id = find_trained(model, word);
  if (!id) return std::nullopt;
  const std::span<const float> row = vector_table(model).row(*id);
  return std::vector(row.begin(), row.end());
}

}  // namespace firth
