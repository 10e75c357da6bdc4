// Where the rows begin in an edge list or an adjacency list, which need no header. `lines` are a
// `CsvReader`'s preview, and `rows` are the positions of those that are no comments.
#pragma once

#include <functional>

#include "formats/csv_reader.h"
#include "formats/open_file.h"

namespace firth {

// A hashtag is a fine id, so the mark alone makes no comment.
bool is_comment(std::string_view line);

// The format's own separator; or else the one that most of the rows have, or the last of those.
CsvDialect dialect_of_rows(std::span<const std::string> lines, std::span<const std::size_t> rows,
                           const TableFormat& format);

// How many rows stand above rows that are all numbers, if they are few enough to be headings.
std::size_t rows_above_numbers(std::span<const std::size_t> rows,
                               const std::function<bool(std::size_t row)>& is_numbers);

// Warns that these rows were skipped, unless that is for the rank with the file's start to say.
void note_headings(std::span<const std::string> lines, std::span<const std::size_t> rows,
                   const OpenFile& file, InputWarnings& warnings);

}  // namespace firth
