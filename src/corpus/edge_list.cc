#include "corpus/edge_list.h"

#include <limits>
#include <utility>

#include "base/parse.h"
#include "io/cells.h"
#include "text/word_breaker.h"

namespace firth {
namespace {

using Names = std::initializer_list<std::string_view>;

struct EdgeColumns {
  std::size_t from = 0;
  std::size_t to = 1;
  std::size_t weight = 2;
};

std::optional<std::size_t> find_column(const Cells& header, Names names) {
  for (std::size_t i = 0; i < header.size(); ++i) {
    std::string name = column_name(header[i]);
    for (const std::string_view suffix : {"id", "node"}) {
      if (name.ends_with(suffix)) name.resize(name.size() - suffix.size());
    }
    if (std::ranges::count(names, name) > 0) return i;
  }
  return std::nullopt;
}

std::optional<EdgeColumns> named_columns(const Cells& header) {
  const auto from = find_column(header, {"source", "src", "from", "start", "id1"});
  const auto to = find_column(header, {"target", "dst", "to", "end", "destination", "id2"});
  if (!from || !to) return std::nullopt;
  const std::size_t after = std::max(*from, *to) + 1;
  return EdgeColumns{*from, *to, find_column(header, {"weight"}).value_or(after)};
}

bool joins_numbers(std::string_view line, char separator) {
  const Cells cells(line, separator);
  return parse_number<double>(cells[0]) && parse_number<double>(cells[1]);
}

// The one that most of the rows have, or the last of those.
char commonest_separator(std::span<const std::string> lines, std::span<const std::size_t> rows) {
  if (rows.empty()) return ' ';
  std::string all;
  for (const std::size_t row : rows) all.insert(0, 1, separator_of(lines[row]));
  return std::ranges::max(all, {}, [&](char each) { return std::ranges::count(all, each); });
}

// Moves past comments, a title and a header. A header is known by its names, or by standing above
// rows whose ids are all numbers.
EdgeColumns start_edges(CellReader& reader, const Monitor& monitor) {
  const std::vector<std::string> lines = reader.preview();
  std::vector<std::size_t> rows;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (is_comment(lines[i])) continue;
    const char separator = separator_of(lines[i]);
    const auto columns = named_columns(Cells(lines[i], separator));
    // Below edges, and in their form, it would be an edge between words such as "from" and "to".
    const auto is_edge = [&](std::size_t row) { return Cells(lines[row], separator).filled() > 1; };
    if (columns && std::ranges::count_if(rows, is_edge) <= (separator == ' ' ? 0 : 1)) {
      for (const std::size_t row : rows)
        warn(monitor, "{}: took {} for a title", reader.input().name(), excerpt(lines[row]));
      reader.start(i + 1, separator);
      return *columns;
    }
    rows.push_back(i);
  }
  const char separator = commonest_separator(lines, rows);
  std::size_t first = rows.size();
  while (first > 0 && joins_numbers(lines[rows[first - 1]], separator)) --first;
  if (first > 5 || rows.size() < first + 3) {
    for (first = 0; first + 1 < rows.size() && Cells(lines[rows[first]], separator).filled() < 2;)
      ++first;
  }
  for (const std::size_t row : std::span(rows).first(first))
    warn(monitor, "{}: took {} for a heading", reader.input().name(), excerpt(lines[row]));
  reader.start(rows.empty() ? lines.size() : rows[first], separator);
  return {};
}

// A number, or networkx's dictionary of attributes, which may lack one.
std::optional<float> read_weight(const CellReader& reader, std::size_t column) {
  const Cells& cells = reader.cells();
  std::string text(cells[column]);
  if (text.starts_with('{')) {
    for (std::size_t i = column + 1; i < cells.size(); ++i) (text += ',') += cells[i];
    text = fold(text);
    std::ranges::replace(text, '"', '\'');
    const std::size_t name = text.find("'weight':");
    if (name == std::string::npos) return std::nullopt;
    text.erase(0, text.find_first_not_of(", ", name + 9));
    text.resize(std::min(text.size(), text.find_first_of(",})")));
    text.erase(0, text.find('(') + 1);  // As in "np.float64(2.5)".
  } else if (reader.separator() == ';') {
    std::ranges::replace(text, ',', '.');
  }
  if (text.empty()) fail<DataError>("{}: the weight is missing", reader.input().place());
  const double weight = parse_number<double>(text).value_or(-1);
  const bool in_range = weight >= 1e-30 && weight <= 1e30;  // NaN is not.
  if (weight != 0 && !in_range) {
    fail<DataError>("{}: a weight must be 0 or a number from 1e-30 to 1e30, not {}",
                    reader.input().place(), excerpt(text));
  }
  return static_cast<float>(weight);
}

}  // namespace

bool is_comment(std::string_view line) {
  return line.find_first_of("#%") == 0 && (line.size() == 1 || line.find_first_of(" \t#%", 1) == 1);
}

void read_edge_list(Input& input, bool weighted, RowTally& tally, std::vector<Edge>& edges,
                    const Monitor& monitor) {
  CellReader reader(input);
  const EdgeColumns columns = start_edges(reader, monitor);
  const std::size_t used = weighted ? 3 : 2;
  std::size_t weightless = 0;
  for (bool warned = false; reader.next("#%"); tally.end_row()) {
    const Cells& cells = reader.cells();
    const Id from = tally.add_key(cells[columns.from], "first node", input);
    const Id to = tally.add_key(cells[columns.to], "second node", input);
    const std::optional<float> weight = weighted ? read_weight(reader, columns.weight) : 1;
    edges.push_back({from, to, weight.value_or(1)});
    if (!weight) ++weightless;
    if (warned || cells.filled() <= used || cells[2] == "{}") continue;
    warned = true;
    if (weighted && cells[2].starts_with('{')) continue;
    warn(monitor, "{}: columns besides the two nodes{}", reader.input().place(),
         weighted ? " and the weight are ignored"
                  : " are ignored; see --weighted, or --input-format adjacency");
  }
  if (weightless > 0) {
    warn(monitor, "{}: {} edges have no weight among their attributes, and weigh 1",
         reader.input().name(), weightless);
  }
}

}  // namespace firth
