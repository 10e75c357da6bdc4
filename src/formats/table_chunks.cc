#include "formats/table_chunks.h"

#include "io/lines.h"
#include "text/word_breaker.h"

namespace firth {
namespace {

enum DocColumn : std::uint8_t { kTextColumn, kIdColumn };

}  // namespace

std::vector<Column> doc_columns(const InputOptions& options, const std::string& by) {
  std::vector<Column> columns = {{.role = "text",
                                  .flag = "text-column",
                                  .asked = options.text_column,
                                  .usual = {"text", "content", "body"},
                                  .is_text = true}};
  if (!options.id_column.empty()) columns.push_back({"id", "id-column", options.id_column});
  if (!by.empty()) columns.push_back({"group", "by", by});
  return columns;
}

TableChunks::TableChunks(OpenFile& file, const InputOptions& options, const std::string& by,
                         ReadLog log)
    : has_ids_(!options.id_column.empty()),
      has_groups_(!by.empty()),
      table_(file, doc_columns(options, by), table_format(options), log),
      warnings_(log.warnings) {}

bool TableChunks::fill(Chunk& chunk) {
  const OpenFile& file = table_.file();
  while (chunk.text.size() + 32 * chunk.lines.size() < Chunk::kBytes) {
    if (!table_.next()) return false;
    if (has_ids_ && table_.drops_row_without(kIdColumn)) continue;
    if (table_.is_json() && std::holds_alternative<std::monostate>(table_.cell(kTextColumn)))
      warnings_.note("the record lacks the text's field, and counts as empty", file.place());
    const std::size_t start = chunk.text.size();
    join_lines(std::span(chunk.text += table_.text(kTextColumn)).subspan(start));
    chunk.text += '\n';
    chunk.lines.push_back(file.line());
    if (has_groups_)
      chunk.groups.push_back(composed(table_.text(has_ids_ ? 2 : 1).substr(0, kMaxTokenBytes)));
    if (!has_ids_) continue;
    const std::string& id = chunk.ids.emplace_back(checked_key(table_.text(kIdColumn), "id", file));
    if (!is_ascii(id) && !is_utf8(id)) {
      warnings_.note(advice("the id is undecodable, and is kept as it is; see --encoding"),
                     file.place());
    }
  }
  return true;
}

}  // namespace firth
