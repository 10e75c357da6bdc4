// A classifier's texts, as chunks of whole records that follow its `RecordRules`. Those must
// outlive them.
#pragma once

#include "formats/chunk.h"
#include "formats/input_part.h"
#include "formats/table.h"

namespace firth {

// Whether the file begins with a `__label__` token, and no option says that it is a table. It is
// then read line by line, even if it is in a folder or has a table's name.
bool holds_labelled_lines(Input& input, const InputOptions& options);

// The format is `kLines` or `kFiles`. A text without `__label__` tokens has its folder's label.
std::unique_ptr<FileChunks> labelled_lines(Input& input, InputFile file, InputFormat format,
                                           const TextOptions& options, const RecordRules& rules,
                                           ReadLog log);

// The text, the id if it is asked for, and the labels.
std::vector<Column> labelled_columns(const InputOptions& options);

std::unique_ptr<FileChunks> labelled_table(OpenFile& file, const InputOptions& options,
                                           const RecordRules& rules, ReadLog log);

}  // namespace firth
