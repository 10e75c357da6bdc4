// The documents of a model, read again for their texts and their groups.
#pragma once

#include <map>

#include "model/model_file.h"

namespace firth {

struct Records {
  std::map<std::size_t, std::string> texts;  // The starts of the wanted documents.
  KeyTable values;                           // Those of the column `by`.
  std::vector<Id> value_of;                  // For each document, if there is such a column.
};

// Documents go by their rows in the model. Throws if the inputs are not what it was trained on.
Records read_records(const ModelFile& model, std::span<const Path> inputs, ReportOptions options,
                     std::span<const std::size_t> wanted, const Monitor& monitor);

}  // namespace firth
