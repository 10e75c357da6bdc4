#include "formats/edge_list.h"

#include <algorithm>
#include <utility>

#include "base/parse.h"
#include "graph/sides.h"
#include "io/lines.h"
#include "text/word_breaker.h"

namespace firth {
namespace {

constexpr std::string_view kEdgeComments = "#%";

std::optional<std::size_t> find_edge_column(std::span<const std::string> names,
                                            const Column& column, std::string_view place) {
  if (!column.asked.empty()) return column.find(names, place);
  for (std::size_t i = 0; i < names.size() && !column.preferred.empty(); ++i) {
    if (column_name(names[i]) == column_name(column.preferred)) return i;
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    std::string name = column_name(names[i]);
    for (const std::string_view suffix : {"id", "node"}) {
      if (name.ends_with(suffix)) name.resize(name.size() - suffix.size());
    }
    if (std::ranges::count(column.usual, name) > 0) return i;
  }
  return std::nullopt;
}

// Whether a header such as "node1,node2" stands above ids of another form.
bool is_numbered_header(std::span<const std::string> lines, std::span<const std::size_t> rows,
                        const CsvDialect& dialect) {
  constexpr std::array kNouns = {"node", "vertex", "protein", "gene", "user", "item", "word"};
  const CsvRow header(lines[rows[0]], dialect);
  return std::ranges::any_of(kNouns, [&](const std::string& noun) {
    const auto has_such_id = [&](std::size_t row) {
      const CsvRow edge(lines[row], dialect);
      return column_name(edge[0]).starts_with(noun) || column_name(edge[1]).starts_with(noun);
    };
    return column_name(header[0]) == noun + "1" && column_name(header[1]) == noun + "2" &&
           rows.size() > 1 && std::ranges::none_of(rows.subspan(1), has_such_id);
  });
}

}  // namespace

std::vector<Column> edge_columns(const EdgeFormat& options) {
  std::vector<Column> columns = {
      {"source", "source-column", options.source_column, {"source", "src", "from", "start", "id1"}},
      {"target",
       "target-column",
       options.target_column,
       {"target", "dst", "to", "end", "destination", "id2"}},
      {"weight", "weight-column", options.weight_column, {"weight"}, {}, false}};
  for (Column& column : columns) {
    const auto name = options.trained_columns.find(column.role);
    if (name != options.trained_columns.end() && !parse_number<double>(name->second))
      column.preferred = name->second;
  }
  return columns;
}

std::optional<Positions> find_edge_columns(std::span<const std::string> names,
                                           const EdgeFormat& options, std::string_view place) {
  Positions found;
  for (const Column& column : edge_columns(options)) {
    found.push_back(find_edge_column(names, column, place));
    if (!found.back() && !column.asked.empty()) return std::nullopt;
  }
  const bool names_only_weight = !options.weight_column.empty() && options.source_column.empty() &&
                                 options.target_column.empty();
  if (names_only_weight && !found[0] && !found[1] && found[2] > 1) return Positions{0, 1, found[2]};
  if (!found[0] || !found[1]) return std::nullopt;
  if (!found[2]) found[2] = std::max(*found[0], *found[1]) + 1;
  return found;
}

void note_weightless(std::size_t edges, std::string_view name, InputWarnings& warnings) {
  if (edges > 0)
    warnings.note(
        fmt::format("{} 1", plural(edges, "edge has no weight among its attributes, and weighs",
                                   "edges have no weight among their attributes, and weigh")),
        name);
}

EdgeList::EdgeList(OpenFile& file, const EdgeFormat& options, InputWarnings& warnings)
    : file_(file),
      options_(options),
      format_(table_format(options)),
      warnings_(&warnings),
      reader_(*file.text()),
      names_(3) {
  const std::vector<std::string> lines = reader_.preview();
  std::vector<std::size_t> rows;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (!is_comment(lines[i])) rows.push_back(i);
  }
  if (!lines.empty() && (lines[0].starts_with("% bip ") || lines[0] == "% bip")) keep_sides_apart();
  std::optional<std::size_t> above = start_matrix_market(lines);
  if (!above) above = start_at_header(lines, rows);
  if (!above) above = start_without_names(lines, rows);
  reader_.start(*above, dialect_, file.file().bytes);
}

EdgeList::EdgeList(const EdgeList& whole, OpenFile& piece)
    : file_(piece),
      options_(whole.options_),
      reader_(*piece.text(), whole.dialect_),
      dialect_(whole.dialect_),
      positions_(whole.positions_),
      bipartite_(whole.bipartite_),
      both_ways_(whole.both_ways_) {}

void EdgeList::keep_sides_apart() {
  bipartite_ = true;
  if (file_.file().bytes.first > 0) return;
  warnings_->note("the graph has two sides, so its nodes are named like left:1 and right:1",
                  file_.name());
}

std::optional<std::size_t> EdgeList::start_matrix_market(std::span<const std::string> lines) {
  const std::string banner = lines.empty() ? "" : fold(lines[0]);
  if (!banner.starts_with("%%matrixmarket") && !banner.starts_with("%matrixmarket"))
    return std::nullopt;
  const auto sizes = std::ranges::find_if(lines, [](auto& line) { return !line.starts_with('%'); });
  if (banner.find("coordinate") == std::string::npos || sizes == lines.end()) {
    fail<DataError>(
        "{} is Matrix Market, but has no list of coordinates; save it as a sparse matrix",
        file_.name());
  }
  dialect_ = {" "};
  const CsvRow size(*sizes, dialect_);
  if (size[0] != size[1]) keep_sides_apart();
  both_ways_ = options_.directed && banner.find(" symmetric") != std::string::npos;
  has_header_ = true;
  return sizes - lines.begin() + 1;
}

void EdgeList::use_header(const CsvRow& header, const Positions& positions) {
  has_header_ = true;
  for (std::size_t i = 0; i < positions_.size(); ++i) {
    positions_[i] = positions[i].value();
    names_[i] = header[positions_[i]];
  }
}

// A header that is known by its names.
std::optional<std::size_t> EdgeList::start_at_header(std::span<const std::string> lines,
                                                     std::span<const std::size_t> rows) {
  const std::vector<Column> columns = edge_columns(options_);
  const auto is_named = [](const Column& each) { return !each.asked.empty() && !each.number(); };
  const bool by_name = std::ranges::any_of(columns, is_named);
  if (by_name && format_.header == false)
    fail<OptionError>("with --header no, columns must be given by their numbers");
  const bool by_number = columns[0].number() || columns[1].number();
  if (format_.header == false || rows.empty() || (by_number && !by_name)) return std::nullopt;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    dialect_ = dialect_of_rows(lines, rows.subspan(i, 1), format_);
    const CsvRow header(lines[rows[i]], dialect_);
    const auto found = find_edge_columns(header.strings(), options_, file_.name());
    // A weight's number would be found on any line.
    if (!found || (columns[2].number() && !by_name &&
                   !find_edge_columns(header.strings(), EdgeFormat(), file_.name())))
      continue;
    // Below edges, and in their form, it would be an edge between words such as "from" and "to".
    const auto is_edge = [&](std::size_t row) { return CsvRow(lines[row], dialect_).filled() > 1; };
    if (!by_name &&
        std::ranges::count_if(rows.first(i), is_edge) > (dialect_.separator == " " ? 0 : 1))
      continue;
    note_headings(lines, rows.first(i), file_, *warnings_);
    use_header(header, *found);
    return rows[i] + 1;
  }
  if (!by_name) return std::nullopt;
  const CsvRow first(lines[rows[0]], dialect_of_rows(lines, rows.first(1), format_));
  choose_columns(first.strings(), columns, reader_.place_of_line(rows[0]), ", or its number");
  fail<DataError>("{} has no header with the columns that were named", file_.name());
}

// Columns go by number. A header is then known by --header, or by standing above other kinds of
// ids.
std::size_t EdgeList::start_without_names(std::span<const std::string> lines,
                                          std::span<const std::size_t> rows) {
  const std::vector<Column> columns = edge_columns(options_);
  for (const std::size_t i : {0, 1}) positions_[i] = columns[i].number().value_or(i + 1) - 1;
  positions_[2] = columns[2].number().value_or(std::max(positions_[0], positions_[1]) + 2) - 1;
  if (positions_[0] == positions_[1])
    fail<OptionError>("--source-column and --target-column must be two columns; give both");
  for (std::size_t i = 0; i < columns.size(); ++i) names_[i] = columns[i].asked;
  dialect_ = dialect_of_rows(lines, rows, format_);
  if (rows.empty()) return lines.size();

  std::size_t first = format_.header == true ? 1 : 0;
  if (!format_.header) {
    first = rows_above_numbers(rows, [&](std::size_t row) {
      const CsvRow edge(lines[row], dialect_);
      return parse_number<double>(edge[positions_[0]]) && parse_number<double>(edge[positions_[1]]);
    });
    while (first + 1 < rows.size() && CsvRow(lines[rows[first]], dialect_).filled() < 2) ++first;
    if (is_numbered_header(lines, rows.subspan(first), dialect_)) ++first;
    note_headings(lines, rows.first(first), file_, *warnings_);
  }
  if (first > 0) {
    use_header(CsvRow(lines[rows[first - 1]], dialect_),
               {positions_[0], positions_[1], positions_[2]});
  }
  return first < rows.size() ? rows[first] : lines.size();
}

InputPiece EdgeList::take_rows(std::size_t bytes) {
  return reader_.take_rows(bytes, kEdgeComments);
}

bool EdgeList::has_more_records() const {
  return both_ways_ && !reversed_ && reader_.row()[0] != reader_.row()[1];
}

std::unique_ptr<DelimitedSource> EdgeList::source_of(OpenFile& piece, bool in_turn) const {
  auto list = std::make_unique<EdgeList>(*this, piece);
  if (in_turn) list->decimal_marks_ = decimal_marks_;
  return list;
}

bool EdgeList::absorb(const DelimitedSource& piece) {
  const auto& later = dynamic_cast<const EdgeList&>(piece);
  const std::array marks = {decimal_marks_[0] || later.decimal_marks_[0],
                            decimal_marks_[1] || later.decimal_marks_[1]};
  if (marks[0] && marks[1]) return false;
  decimal_marks_ = marks;
  weightless_ += later.weightless_;
  if (other_columns_at_.empty()) other_columns_at_ = later.other_columns_at_;
  return true;
}

void EdgeList::note_findings() const {
  note_weightless(weightless_, file_.name(), *warnings_);
  if (other_columns_at_.empty()) return;
  warnings_->note(options_.weighted ? "columns besides the two nodes and the weight are ignored"
                                    : advice("columns besides the two nodes are ignored; see "
                                             "--weighted, or --input-format adjacency"),
                  other_columns_at_);
}

bool EdgeList::next() {
  reversed_ = has_more_records();
  if (reversed_) return true;
  if (!reader_.next(kEdgeComments)) {
    if (warnings_ != nullptr) note_findings();
    return false;
  }
  const CsvRow& row = reader_.row();
  // An empty cell is a missing value, but a line without the cell is no edge at all.
  const bool by_spaces = dialect_.separator == " ";
  const std::size_t cells = by_spaces ? row.filled() : row.size();
  if (cells <= std::max(positions_[0], positions_[1])) {
    fail<DataError>("{}: the second node is missing after {}; see --separator and --input-format",
                    file_.place(), excerpt(row[0]));
  }
  if (options_.weighted && cells <= positions_[2])
    fail<DataError>("{}: the weight is missing; see --weight-column", file_.place());

  const bool chosen =
      options_.of_pairs || !options_.source_column.empty() || !options_.weight_column.empty();
  if (chosen || !other_columns_at_.empty() || row.filled() <= (options_.weighted ? 3 : 2) ||
      row[2] == "{}" || (options_.weighted && row[2].starts_with('{')))
    return true;
  other_columns_at_ = file_.place();
  return true;
}

Cell EdgeList::cell(std::size_t column) {
  if (column == 2) return weight();
  const std::string_view node = reader_.row()[positions_[reversed_ ? 1 - column : column]];
  if (!bipartite_) return node;
  return key_on(column == 0 ? Side::kLeft : Side::kRight, node, texts_[column]);
}

// A number, or networkx's dictionary of attributes, which may lack one.
Cell EdgeList::weight() {
  const CsvRow& row = reader_.row();
  std::string& text = texts_[2] = row[positions_[2]];
  if (text.starts_with('{')) {
    for (std::size_t i = positions_[2] + 1; i < row.size(); ++i) (text += ',') += row[i];
    text = fold(text);
    std::ranges::replace(text, '"', '\'');
    const std::size_t name = text.find("'weight':");
    weightless_ += name == std::string::npos ? 1 : 0;
    if (name == std::string::npos) return 1.0;
    text.erase(0, text.find_first_not_of(", ", name + 9));
    text.resize(std::min(text.size(), text.find_first_of(",})")));
    text.erase(0, text.find('(') + 1);  // As in "np.float64(2.5)".
  } else if (dialect_.separator == ";") {
    for (const char c : text) {
      if (c == '.' || c == ',') decimal_marks_[c == ',' ? 1 : 0] = true;
    }
    if (decimal_marks_[0] && decimal_marks_[1]) {
      fail<DataError>(
          "{}: the weight {} is ambiguous, since this file's weights have both commas and points; "
          "use one decimal mark, and no mark between thousands",
          file_.place(), excerpt(text));
    }
    std::ranges::replace(text, ',', '.');
  }
  return std::string_view(text);
}

}  // namespace firth
