#include "present/memory_inputs.h"

#include "formats/edge_list.h"
#include "formats/events.h"
#include "formats/table_chunks.h"
#include "io/lent_file.h"
#include "vocab/stop_words.h"

namespace firth {
namespace {

CsvRow row_of(const std::vector<std::string>& cells) {
  CsvRow row;
  for (const std::string& cell : cells) row.add(cell);
  return row;
}

}  // namespace

std::shared_ptr<const Path> lend_file(int descriptor, std::string_view content) {
  const auto file = std::make_shared<LentFile>(descriptor, content);
  return {file, &file->path()};
}

ColumnPositions find_edge_columns(const std::vector<std::string>& names, bool weighted) {
  const auto found = named_columns(row_of(names));
  if (!found) return {};
  const bool weighs =
      found->weight < names.size() && (weighted || column_name(names[found->weight]) == "weight");
  return {found->from, found->to, weighs ? std::optional(found->weight) : std::nullopt};
}

ColumnPositions find_event_columns(const std::vector<std::string>& names,
                                   const ItemOptions& options) {
  return choose_columns(row_of(names), event_columns(options), "<events>");
}

ColumnPositions find_text_columns(const std::vector<std::string>& names,
                                  const ReportOptions& options) {
  return choose_columns(row_of(names), doc_columns(options, options.by), "<texts>");
}

std::vector<std::string> english_stop_words() {
  const KeyTable words = load_stop_words("english", Tokenizer::kWords, {});
  std::vector<std::string> all(words.size());
  for (Id id = 0; id < words.size(); ++id) all[id] = words[id];
  return all;
}

}  // namespace firth
