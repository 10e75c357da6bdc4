#include "formats/edges.h"

#include "formats/adjacency_list.h"
#include "formats/graph_formats.h"
#include "formats/json_records.h"
#include "graph/sides.h"

namespace firth {
namespace {

enum EdgeColumn : std::uint8_t { kSource, kTarget, kWeight, kLoneNode };

float checked_weight(Table& table) {
  const double weight = number_of(table.cell(kWeight)).value_or(-1);
  const bool in_range = weight >= 1e-30 && weight <= 1e30;  // NaN is not.
  if (weight != 0 && !in_range) {
    fail<DataError>("{}: a weight must be 0 or a number from 1e-30 to 1e30, not {}",
                    table.file().place(), excerpt(table.text(kWeight)));
  }
  return static_cast<float>(weight);
}

struct EdgePiece {
  std::vector<Edge> edges;
  std::size_t weightless = 0;
  bool ignores_weights = false;
};

EdgePiece read_edge_piece(Table& table, const EdgeFormat& options, RowTally& tally) {
  const OpenFile& file = table.file();
  const bool weighted = options.weighted;
  std::string buffer;
  const auto node = [&](EdgeColumn column, Side side) {
    return key_on(options.bipartite ? side : Side::kNeither, table.text(column), buffer);
  };
  EdgePiece piece;
  for (; table.next(); tally.end_row()) {
    if (table.is_json() && !is_missing(table.cell(kLoneNode)) && is_missing(table.cell(kSource))) {
      tally.add_key(table.text(kLoneNode), "node", file);
      continue;
    }
    const bool lacks_field =
        table.is_json() && std::holds_alternative<std::monostate>(table.cell(kWeight));
    const bool weighs = weighted && !lacks_field;
    if (table.drops_row_without(kSource) || table.drops_row_without(kTarget) ||
        (weighs && table.drops_row_without(kWeight)))
      continue;
    piece.edges.push_back({tally.add_key(node(kSource, Side::kLeft), "source", file),
                           tally.add_key(node(kTarget, Side::kRight), "target", file),
                           weighs ? checked_weight(table) : 1});
    piece.weightless += weighted && lacks_field ? 1 : 0;
    piece.ignores_weights |= !weighted && !is_missing(table.cell(kWeight));
  }
  return piece;
}

void add_edges(Table table, const EdgeFormat& options, RowTally& tally, Edges& edges) {
  std::size_t weightless = 0;
  bool ignores_weights = false;
  tally.read_pieces(table, [&](Table& rows, RowTally& own, bool /*in_turn*/) {
    return [&, piece = read_edge_piece(rows, options, own)](std::span<const Id> nodes) {
      for (const Edge& edge : piece.edges)
        edges.push_back({nodes[edge.from], nodes[edge.to], edge.weight});
      weightless += piece.weightless;
      ignores_weights |= piece.ignores_weights;
      return true;
    };
  });
  const OpenFile& file = table.file();
  InputWarnings& warnings = tally.scan.warnings;
  if (ignores_weights && !options.of_pairs)
    warnings.note(advice("the weights are ignored; see --weighted"), file.name());
  note_weightless(weightless, file.name(), warnings);
}

Table typed_edges(OpenFile& file, const EdgeFormat& options, ReadLog log) {
  const std::vector<std::string> names = file.records()->columns();
  std::optional<Positions> positions = find_edge_columns(names, options, file.name());
  if (!positions && names.size() == 2) positions = {0, 1, std::nullopt};
  const std::vector<Column> columns = edge_columns(options);
  if (!positions) positions = choose_columns(names, columns, file.name());
  std::optional<std::size_t>& weight = (*positions)[kWeight];
  if (weight >= names.size() ||
      (weight && !options.weighted && column_name(names[*weight]) != "weight"))
    weight.reset();
  if (options.weighted && !weight) fail_no_column(columns[kWeight], file.name(), "the table", "");
  return {file, columns, nullptr, *positions, log};
}

// Fields have their exact names here, since "start" and "end" beside them would be times.
Table json_edges(OpenFile& file, const EdgeFormat& options, ReadLog log) {
  std::vector<Column> columns = edge_columns(options);
  columns.push_back({.role = "node", .needed = false});
  for (Column& column : columns) {
    if (!column.asked.empty()) continue;
    if (column.preferred.empty() || column.preferred == column.role) column.asked = column.role;
    column.usual.resize(column.asked.empty() ? 1 : 0);  // The first is the role.
  }
  return {file, columns, table_format(options), log};
}

// With ids that are text, a header that has no usual names looks like any other edge.
void note_lone_first_edge(std::span<const Edge> edges, const OpenFile& file,
                          const EdgeFormat& format, Scan& scan) {
  if (edges.size() < 2 || file.file().bytes.size() != InputFile::kToTheEnd) return;
  const auto is_lone_word = [&](Id node) {
    const std::string_view key = scan.words.keys[node];
    if (format.is_trained_node && format.is_trained_node(key)) return false;
    return scan.words.counts[node] == 1 && !parse_number<double>(key);
  };
  if (!is_lone_word(edges[0].from) || !is_lone_word(edges[0].to)) return;
  scan.warnings.note(
      advice("its first edge joins {} and {}, which no other has; if that line is a "
             "header, give --header yes",
             excerpt(scan.words.keys[edges[0].from]), excerpt(scan.words.keys[edges[0].to])),
      file.name());
}

void read_text_edges(OpenFile& file, const EdgeFormat& options, RowTally& tally, Edges& edges) {
  const Path& path = file.file().path;
  if (options.input_format ? options.input_format == GraphFormat::kAdjacency
                           : type_by_name(path) == "adjlist") {
    if (options.weighted)
      fail<OptionError>("--weighted needs a list of edges; an adjacency list has no weights");
    read_adjacency_list(file, table_format(options), options.bipartite, tally, edges);
  } else if (looks_like_json(file.text()->peek(4096))) {
    add_edges(json_edges(file, options, tally.log()), options, tally, edges);
  } else {
    if (!options.input_format) refuse_other_graph_formats(*file.text(), path);
    auto list = std::make_unique<EdgeList>(file, options, tally.scan.warnings);
    const bool may_hide_header = !options.of_pairs && !options.header && !list->has_header();
    const Positions positions = {kSource, kTarget,
                                 options.weighted ? std::optional(kWeight) : std::nullopt};
    const std::size_t first = edges.size();
    add_edges({file, edge_columns(options), std::move(list), positions, tally.log()}, options,
              tally, edges);
    if (may_hide_header)
      note_lone_first_edge(std::span(edges).subspan(first), file, options, tally.scan);
  }
}

}  // namespace

void read_edges(const InputPart& part, const EdgeFormat& options, RowTally& tally, Edges& edges) {
  tally.read_files(part, options.encoding, [&](OpenFile& file) {
    if (file.text() != nullptr) {
      read_text_edges(file, options, tally, edges);
    } else if (options.input_format == GraphFormat::kAdjacency) {
      fail<OptionError>("--input-format adjacency is for text, and {} is a table", file.name());
    } else {
      add_edges(typed_edges(file, options, tally.log()), options, tally, edges);
    }
  });
}

}  // namespace firth
