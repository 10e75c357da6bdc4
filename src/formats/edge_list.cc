#include "formats/edge_list.h"

#include <limits>
#include <utility>

#include "base/parse.h"
#include "formats/csv_reader.h"
#include "formats/json_records.h"
#include "text/word_breaker.h"

namespace firth {
namespace {

using Names = std::initializer_list<std::string_view>;

std::optional<std::size_t> find_column(const CsvRow& header, Names names) {
  for (std::size_t i = 0; i < header.size(); ++i) {
    std::string name = column_name(header[i]);
    for (const std::string_view suffix : {"id", "node"}) {
      if (name.ends_with(suffix)) name.resize(name.size() - suffix.size());
    }
    if (std::ranges::count(names, name) > 0) return i;
  }
  return std::nullopt;
}

bool joins_numbers(std::string_view line, char separator) {
  const CsvRow row(line, separator);
  return parse_number<double>(row[0]) && parse_number<double>(row[1]);
}

// Moves past comments, a title and a header. A header is known by its names, or by standing above
// rows whose ids are all numbers.
EdgeColumns start_edges(CsvReader& reader, const Monitor& monitor) {
  const std::vector<std::string> lines = reader.preview();
  std::vector<std::size_t> rows;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (is_comment(lines[i])) continue;
    const char separator = separator_of(lines[i]);
    const auto columns = named_columns(CsvRow(lines[i], separator));
    // Below edges, and in their form, it would be an edge between words such as "from" and "to".
    const auto is_edge = [&](std::size_t row) {
      return CsvRow(lines[row], separator).filled() > 1;
    };
    if (columns && std::ranges::count_if(rows, is_edge) <= (separator == ' ' ? 0 : 1)) {
      for (const std::size_t row : rows)
        warn(monitor, "{}: took {} for a title", reader.input().name(), excerpt(lines[row]));
      reader.start(i + 1, separator);
      return *columns;
    }
    rows.push_back(i);
  }
  const char separator = commonest_separator(lines, rows);
  std::size_t first = rows_above_numbers(
      rows, [&](std::size_t row) { return joins_numbers(lines[row], separator); });
  while (first + 1 < rows.size() && CsvRow(lines[rows[first]], separator).filled() < 2) ++first;
  skip_headings(reader, lines, rows, first, separator, monitor);
  return {};
}

float checked_weight(std::string_view text, const Input& input) {
  if (text.empty()) fail<DataError>("{}: the weight is missing", input.place());
  const double weight = parse_number<double>(text).value_or(-1);
  const bool in_range = weight >= 1e-30 && weight <= 1e30;  // NaN is not.
  if (weight != 0 && !in_range) {
    fail<DataError>("{}: a weight must be 0 or a number from 1e-30 to 1e30, not {}", input.place(),
                    excerpt(text));
  }
  return static_cast<float>(weight);
}

// A number, or networkx's dictionary of attributes, which may lack one.
std::optional<float> read_weight(const CsvReader& reader, std::size_t column) {
  const CsvRow& row = reader.row();
  std::string text(row[column]);
  if (text.starts_with('{')) {
    for (std::size_t i = column + 1; i < row.size(); ++i) (text += ',') += row[i];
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
  return checked_weight(text, reader.input());
}

void warn_of_weightless(std::size_t edges, const Input& input, const Monitor& monitor) {
  if (edges == 0) return;
  warn(monitor, "{}: {} edges have no weight among their attributes, and weigh 1", input.name(),
       edges);
}

void read_json_edges(Input& input, bool weighted, RowTally& tally, std::vector<Edge>& edges,
                     const Monitor& monitor) {
  JsonRecords records(input, [](std::string_view name) {
    return name == "source" || name == "target" || name == "weight" || name == "node";
  });
  const auto field = [&](std::string_view name) -> std::optional<std::string_view> {
    for (std::size_t i = 0; i < records.names().size(); ++i) {
      if (records.names()[i] == name) return records.values()[i];
    }
    return std::nullopt;
  };
  std::size_t weightless = 0;
  bool ignored = false;
  for (; records.next(); tally.end_row()) {
    if (const auto node = field("node"); node && records.names().size() == 1) {
      tally.add_key(*node, "node", input);
      continue;
    }
    const auto weight = field("weight");
    edges.push_back({tally.add_key(field("source").value_or(""), "source", input),
                     tally.add_key(field("target").value_or(""), "target", input),
                     weighted && weight ? checked_weight(*weight, input) : 1});
    weightless += weighted && !weight ? 1 : 0;
    ignored = ignored || (weight && !weighted);
  }
  if (ignored) warn(monitor, "{}: the weights are ignored; see --weighted", input.name());
  warn_of_weightless(weightless, input, monitor);
}

}  // namespace

std::optional<EdgeColumns> named_columns(const CsvRow& header) {
  const auto from = find_column(header, {"source", "src", "from", "start", "id1"});
  const auto to = find_column(header, {"target", "dst", "to", "end", "destination", "id2"});
  if (!from || !to) return std::nullopt;
  const std::size_t after = std::max(*from, *to) + 1;
  return EdgeColumns{*from, *to, find_column(header, {"weight"}).value_or(after)};
}

char commonest_separator(std::span<const std::string> lines, std::span<const std::size_t> rows) {
  if (rows.empty()) return ' ';
  std::string all;
  for (const std::size_t row : rows) all.insert(0, 1, separator_of(lines[row]));
  return std::ranges::max(all, {}, [&](char each) { return std::ranges::count(all, each); });
}

std::size_t rows_above_numbers(std::span<const std::size_t> rows,
                               const std::function<bool(std::size_t row)>& is_numbers) {
  std::size_t first = rows.size();
  while (first > 0 && is_numbers(rows[first - 1])) --first;
  return first > 5 || rows.size() < first + 3 ? 0 : first;
}

void skip_headings(CsvReader& reader, std::span<const std::string> lines,
                   std::span<const std::size_t> rows, std::size_t headings, char separator,
                   const Monitor& monitor) {
  for (const std::size_t row : rows.first(headings))
    warn(monitor, "{}: took {} for a heading", reader.input().name(), excerpt(lines[row]));
  reader.start(rows.empty() ? lines.size() : rows[headings], separator);
}

bool is_comment(std::string_view line) {
  return line.find_first_of("#%") == 0 && (line.size() == 1 || line.find_first_of(" \t#%", 1) == 1);
}

void read_edge_list(Input& input, bool weighted, RowTally& tally, std::vector<Edge>& edges,
                    const Monitor& monitor) {
  if (looks_like_json(input.peek(4096))) {
    read_json_edges(input, weighted, tally, edges, monitor);
    return;
  }
  CsvReader reader(input);
  const EdgeColumns columns = start_edges(reader, monitor);
  const std::size_t used = weighted ? 3 : 2;
  std::size_t weightless = 0;
  for (bool warned = false; reader.next("#%"); tally.end_row()) {
    const CsvRow& row = reader.row();
    const Id from = tally.add_key(row[columns.from], "first node", input);
    const Id to = tally.add_key(row[columns.to], "second node", input);
    const std::optional<float> weight = weighted ? read_weight(reader, columns.weight) : 1;
    edges.push_back({from, to, weight.value_or(1)});
    if (!weight) ++weightless;
    if (warned || row.filled() <= used || row[2] == "{}") continue;
    warned = true;
    if (weighted && row[2].starts_with('{')) continue;
    warn(monitor, "{}: columns besides the two nodes{}", reader.input().place(),
         weighted ? " and the weight are ignored"
                  : " are ignored; see --weighted, or --input-format adjacency");
  }
  warn_of_weightless(weightless, input, monitor);
}

}  // namespace firth
