#include "corpus/table_chunks.h"

#include <algorithm>

#include "corpus/row_tally.h"

namespace firth {
namespace {

enum DocColumn : std::uint8_t { kTextColumn, kIdColumn };

}  // namespace

TableChunks::TableChunks(const InputPart& part, RecordIds& ids)
    : files_(part.files),
      columns_{{"text-column", part.columns.text_column, {"text", "content", "body"}}},
      ids_(ids) {
  if (!part.columns.id_column.empty())
    columns_.push_back({"id-column", part.columns.id_column, {}});
}

bool TableChunks::next(Chunk& chunk) {
  if (file_ == files_.size()) return false;
  const std::uint64_t start = table_ ? table_->reader().input().position() : 0;
  Table& table = table_ ? *table_ : table_.emplace(files_[file_].path, columns_);
  chunk = {.text = std::move(chunk.text), .file = file_, .position = start};
  chunk.text.clear();
  while (chunk.text.size() < kChunkBytes && table.next()) {
    std::ranges::transform(table[kTextColumn], std::back_inserter(chunk.text),
                           [](char c) { return c == '\n' || c == '\r' ? ' ' : c; });
    chunk.text += '\n';
    if (columns_.size() > kIdColumn)
      ids_.of_record.push_back(ids_.keys.add(checked_key(table[kIdColumn], "id", table.reader())));
  }
  chunk.bytes = table.reader().input().position() - start;
  if (chunk.text.size() < kChunkBytes) close_file();
  return true;
}

void TableChunks::close_file() {
  if (!table_) return;
  if (auto source = describe_source(files_[file_].path, table_->reader().input()))
    sources_.push_back(*source);
  table_.reset();
  ++file_;
}

std::vector<Source> TableChunks::finish() {
  close_file();
  return std::move(sources_);
}

void warn_of_unread_table(std::span<const Path> inputs, const DocColumns& columns,
                          const Monitor& monitor) {
  for (const Path& input : inputs) {
    const Path unpacked = input.extension() == ".gz" ? input.stem() : input;
    const std::string type = column_name(unpacked.extension().string());
    if (is_table(columns) || (type != "csv" && type != "tsv")) continue;
    warn(monitor, "{} is read as plain lines; for a table, give --text-column or --id-column",
         input.string());
  }
}

}  // namespace firth
