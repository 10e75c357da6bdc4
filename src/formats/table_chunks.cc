#include "formats/table_chunks.h"

#include "io/lines.h"
#include "text/word_breaker.h"

namespace firth {
namespace {

enum DocColumn : std::uint8_t { kTextColumn, kIdColumn };

}  // namespace

std::vector<Column> doc_columns(const InputOptions& options, std::span<const Column> further) {
  std::vector<Column> columns = {{.role = "text",
                                  .flag = "text-column",
                                  .asked = options.text_column,
                                  .usual = {"text", "content", "body"},
                                  .is_text = true}};
  if (!options.id_column.empty()) columns.push_back({"id", "id-column", options.id_column});
  columns.insert(columns.end(), further.begin(), further.end());
  return columns;
}

TableChunks::TableChunks(OpenFile& file, const InputOptions& options,
                         std::span<const Column> further, ReadLog log)
    : has_ids_(!options.id_column.empty()),
      further_columns_(further.size()),
      table_(file, doc_columns(options, further), table_format(options), log),
      warnings_(log.warnings) {}

std::span<char> add_row(Table& table, bool has_id, Chunk& chunk, InputWarnings& warnings) {
  const OpenFile& file = table.file();
  if (table.is_json() && std::holds_alternative<std::monostate>(table.cell(kTextColumn)))
    warnings.note("the record lacks the text's field, and counts as empty", file.place());
  const std::size_t start = chunk.text.size();
  join_lines(std::span(chunk.text += table.text(kTextColumn)).subspan(start));
  chunk.text += '\n';
  chunk.lines.push_back(file.line());
  if (has_id) {
    const std::string& id = chunk.ids.emplace_back(checked_key(table.text(kIdColumn), "id", file));
    if (!is_ascii(id) && !is_utf8(id)) {
      warnings.note(advice("the id is undecodable, and is kept as it is; see --encoding"),
                    file.place());
    }
  }
  return std::span(chunk.text).subspan(start);
}

bool TableChunks::fill(Chunk& chunk) {
  chunk.cells.resize(further_columns_);
  while (chunk.text.size() + 32 * chunk.lines.size() < Chunk::kBytes) {
    if (!table_.next()) return false;
    if (has_ids_ && table_.drops_row_without(kIdColumn)) continue;
    add_row(table_, has_ids_, chunk, warnings_);
    for (std::size_t i = 0; i < further_columns_; ++i) {
      chunk.cells[i].push_back(
          composed(table_.text((has_ids_ ? 2 : 1) + i).substr(0, kMaxTokenBytes)));
    }
  }
  return true;
}

}  // namespace firth
