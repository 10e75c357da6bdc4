#include "formats/adjacency_list.h"

#include <algorithm>

#include "formats/list_start.h"
#include "graph/sides.h"

namespace firth {
namespace {

bool has_only_numbers(std::string_view line) {
  return line.find_first_not_of("0123456789 \t,;:\"") == std::string_view::npos;
}

bool separates_numbers(std::string_view cell) {
  return cell.find_first_of(" \t,;") != std::string_view::npos && has_only_numbers(cell);
}

// The first cell of "a: b c" or of "a: b, c".
std::optional<std::pair<std::string_view, std::string_view>> split_at_colon(std::string_view cell) {
  const std::size_t colon = cell.ends_with(':') ? cell.size() - 1 : cell.find(": ");
  if (colon == std::string_view::npos) return std::nullopt;
  return std::pair(cell.substr(0, colon),
                   cell.substr(std::min(cell.size(), cell.find_first_not_of(' ', colon + 1))));
}

// Moves past comments, and past a title or header that stands above rows of numbers.
void start_adjacency(CsvReader& reader, const OpenFile& file, const TableFormat& format,
                     InputWarnings& warnings) {
  const std::vector<std::string> lines = reader.preview();
  std::vector<std::size_t> rows;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (!is_comment(lines[i])) rows.push_back(i);
  }
  std::size_t first = format.header == true && !rows.empty() ? 1 : 0;
  if (!format.header) {
    first = rows_above_numbers(rows, [&](std::size_t row) { return has_only_numbers(lines[row]); });
    note_headings(lines, std::span(rows).first(first), file, warnings);
  }

  // A node without neighbours shows no separator.
  std::vector<std::size_t> telling(rows.begin() + first, rows.end());
  std::erase_if(telling, [&](std::size_t row) {
    return CsvRow(lines[row], separator_of(lines[row])).filled() < 2;
  });
  reader.start(first < rows.size() ? rows[first] : lines.size(),
               dialect_of_rows(lines, telling, format), file.file().bytes);
}

}  // namespace

void read_adjacency_list(OpenFile& file, const TableFormat& format, bool bipartite, RowTally& tally,
                         Edges& edges) {
  CsvReader reader(*file.text());
  start_adjacency(reader, file, format, tally.scan.warnings);
  std::optional<bool> has_colons;
  std::string buffer;
  const auto add_node = [&](std::string_view id, Side side) {
    return tally.add_key(key_on(bipartite ? side : Side::kNeither, id, buffer), "node", file);
  };
  for (; reader.next("#%"); tally.end_row()) {
    const CsvRow& row = reader.row();
    const auto labelled = split_at_colon(row[0]);
    has_colons = has_colons.value_or(labelled.has_value());
    const auto [node, first] =
        labelled && *has_colons ? *labelled : std::pair(row[0], std::string_view());
    const Id from = add_node(node, Side::kLeft);
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string_view neighbour = i == 0 ? first : row[i];
      if (neighbour.empty()) continue;
      if (separates_numbers(neighbour))
        fail<DataError>("{}: {} looks like several nodes; use one separator throughout",
                        file.place(), excerpt(neighbour));
      edges.push_back({from, add_node(neighbour, Side::kRight), 1});
    }
  }
}

}  // namespace firth
