// Edge lists as SNAP, KONECT, Matrix Market, networkx, Gephi and spreadsheets save them.
#pragma once

#include <array>
#include <functional>
#include <map>

#include "formats/columns.h"
#include "formats/delimited_source.h"
#include "formats/list_start.h"

namespace firth {

// How edges are written: as the options say or, where they are silent, as a model's were.
struct EdgeFormat : GraphOptions {
  // The model's `Account::columns`. Those names go before the usual ones.
  std::map<std::string, std::string> trained_columns;
  std::function<bool(std::string_view)> is_trained_node;  // Or empty.
  bool of_pairs = false;  // The rows need be no edges, and may have any further columns.
};

// The source, the target and the weight.
std::vector<Column> edge_columns(const EdgeFormat& options);

// Their positions, if these names are a header that has both ends. Unless a name says otherwise,
// the weight is the next column, which may not be there.
std::optional<Positions> find_edge_columns(std::span<const std::string> names,
                                           const EdgeFormat& options, std::string_view place);

void note_weightless(std::size_t edges, std::string_view name, InputWarnings& warnings);

// A source whose three columns are those of `edge_columns`.
class EdgeList final : public DelimitedSource {
 public:
  // The file gives text. All the arguments must outlive this.
  EdgeList(OpenFile& file, const EdgeFormat& options, InputWarnings& warnings);
  EdgeList(const EdgeList& whole, OpenFile& piece);

  bool has_header() const { return has_header_; }

  // Empty names for columns that nothing has named.
  std::vector<std::string> columns() const override { return names_; }
  bool next() override;
  Cell cell(std::size_t column) override;
  InputPiece take_rows(std::size_t bytes) override;
  bool has_more_records() const override;
  std::unique_ptr<DelimitedSource> source_of(OpenFile& piece, bool in_turn) const override;
  bool absorb(const DelimitedSource& piece) override;

 private:
  // Each returns the number of previewed lines above the first edge.
  std::optional<std::size_t> start_matrix_market(std::span<const std::string> lines);
  std::optional<std::size_t> start_at_header(std::span<const std::string> lines,
                                             std::span<const std::size_t> rows);
  std::size_t start_without_names(std::span<const std::string> lines,
                                  std::span<const std::size_t> rows);
  void use_header(const CsvRow& header, const Positions& positions);
  void keep_sides_apart();
  Cell weight();
  void note_findings() const;

  OpenFile& file_;
  const EdgeFormat& options_;
  TableFormat format_;
  InputWarnings* warnings_ = nullptr;  // Null for a piece.
  CsvReader reader_;
  CsvDialect dialect_;
  std::vector<std::string> names_;
  std::array<std::size_t, 3> positions_ = {0, 1, 2};
  std::array<std::string, 3> texts_;
  bool has_header_ = false;
  bool bipartite_ = false;  // Each column numbers its own nodes.
  bool both_ways_ = false;  // Each line is given twice, the second time reversed.
  bool reversed_ = false;

  // What the rows so far have shown.
  std::string other_columns_at_;         // The place of the first row with cells that are ignored.
  std::array<bool, 2> decimal_marks_{};  // Whether a weight has had a point, and a comma.
  std::size_t weightless_ = 0;
};

}  // namespace firth
