// Edge lists as SNAP, KONECT, networkx, Gephi and spreadsheets save them, or as JSON.
#pragma once

#include "formats/csv_reader.h"
#include "formats/row_tally.h"
#include "graph/graph.h"

namespace firth {

// A hashtag is a fine id, so the mark alone makes no comment.
bool is_comment(std::string_view line);

struct EdgeColumns {
  std::size_t from = 0;
  std::size_t to = 1;
  std::size_t weight = 2;
};

// If the row is a header that names both ends.
std::optional<EdgeColumns> named_columns(const CsvRow& header);

// For the start of edge and adjacency lists. `rows` are positions among the previewed `lines`.
// The separator that most of them have, or the last of those.
char commonest_separator(std::span<const std::string> lines, std::span<const std::size_t> rows);
// How many stand above rows that are all numbers, if they are few enough to be headings.
std::size_t rows_above_numbers(std::span<const std::size_t> rows,
                               const std::function<bool(std::size_t row)>& is_numbers);
void skip_headings(CsvReader& reader, std::span<const std::string> lines,
                   std::span<const std::size_t> rows, std::size_t headings, char separator,
                   const Monitor& monitor);

// The input gives text. Adds each row as it is, be it a repeat, a loop or of weight 0. Nodes are
// the tally's keys.
void read_edge_list(Input& input, bool weighted, RowTally& tally, std::vector<Edge>& edges,
                    const Monitor& monitor);

}  // namespace firth
