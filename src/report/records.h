// The documents of a model, read again for their texts and their groups.
#pragma once

#include <map>

#include "formats/column_values.h"
#include "formats/columns.h"
#include "model/model_file.h"

namespace firth {

struct Records {
  std::map<std::size_t, std::string> texts;  // The starts of the wanted documents.
  // For each document, if such a column was asked for.
  ColumnValues groups;
  ColumnValues times;
};

// Those of --by and --time-column, if they are given.
std::vector<Column> record_columns(const ReportOptions& options);

// Documents go by their rows in the model. Throws if the inputs are not what it was trained on.
// Without inputs there are no records.
Records read_records(const ModelFile& model, std::span<const Path> inputs, ReportOptions options,
                     std::span<const std::size_t> wanted, const Monitor& monitor);

}  // namespace firth
