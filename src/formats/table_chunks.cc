#include "formats/table_chunks.h"

#include "formats/row_tally.h"
#include "io/lines.h"

namespace firth {
namespace {

enum DocColumn : std::uint8_t { kTextColumn, kIdColumn };

}  // namespace

std::vector<Column> doc_columns(const InputOptions& options, const std::string& by) {
  std::vector<Column> columns = {{"text-column",
                                  options.text_column,
                                  {"text", "content", "body"},
                                  true,
                                  "; for plain text, see --input-format"}};
  if (!options.id_column.empty()) columns.push_back({"id-column", options.id_column, {}});
  if (!by.empty()) columns.push_back({"by", by, {}});
  return columns;
}

TableChunks::TableChunks(Input& input, const InputOptions& options, const std::string& by,
                         InputWarnings& warnings)
    : input_(input),
      has_ids_(!options.id_column.empty()),
      has_groups_(!by.empty()),
      table_(input, doc_columns(options, by)),
      warnings_(warnings) {}

bool TableChunks::fill(Chunk& chunk) {
  while (chunk.text.size() + 32 * chunk.lines.size() < Chunk::kBytes) {
    if (!table_.next()) return false;
    if (!table_.has(kTextColumn))
      warnings_.note("the record lacks the text's field, and counts as empty", input_.place());
    const std::size_t start = chunk.text.size();
    join_lines(std::span(chunk.text += table_[kTextColumn]).subspan(start));
    chunk.text += '\n';
    chunk.lines.push_back(input_.line);
    if (has_groups_)
      chunk.groups.push_back(composed(table_[has_ids_ ? 2 : 1].substr(0, kMaxTokenBytes)));
    if (!has_ids_) continue;
    const std::string& id = chunk.ids.emplace_back(checked_key(table_[kIdColumn], "id", input_));
    if (!is_ascii(id) && !is_utf8(id))
      warnings_.note("the id is undecodable, and is kept as it is; see --encoding", input_.place());
  }
  return true;
}

}  // namespace firth
