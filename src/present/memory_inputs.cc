#include "present/memory_inputs.h"

#include "corpus/design.h"
#include "formats/arrow_abi.h"
#include "formats/edge_list.h"
#include "formats/events.h"
#include "formats/labelled_chunks.h"
#include "formats/table_chunks.h"
#include "io/lent_file.h"
#include "report/records.h"
#include "vocab/stop_words.h"

namespace firth {

std::shared_ptr<const Path> lend_file(int descriptor, std::string_view content) {
  const auto file = std::make_shared<LentFile>(descriptor, content);
  return {file, &file->path()};
}

ColumnPositions find_graph_columns(const std::vector<std::string>& names,
                                   const GraphOptions& options) {
  return find_edge_columns(names, {options}, "<edges>").value_or(Positions());
}

ColumnPositions find_event_columns(const std::vector<std::string>& names,
                                   const ItemOptions& options) {
  return choose_columns(names, event_columns(options), "<events>");
}

ColumnPositions find_text_columns(const std::vector<std::string>& names,
                                  const ReportOptions& options,
                                  std::span<const std::string> covariates) {
  std::vector<Column> further = record_columns(options);
  std::ranges::move(covariate_columns(covariates), std::back_inserter(further));
  return choose_columns(names, doc_columns(options, further), "<texts>");
}

ColumnPositions find_labelled_columns(const std::vector<std::string>& names,
                                      const ReportOptions& options) {
  return choose_columns(names, labelled_columns(options), "<texts>");
}

std::vector<bool> list_columns(ArrowArrayStream* stream) {
  ArrowSchema schema{};
  if (stream->release == nullptr || stream->get_schema(stream, &schema) != 0) return {};
  std::vector<bool> lists;
  for (const ArrowSchema* const column : std::span(schema.children, schema.n_children))
    lists.push_back(column->format[0] == '+');
  schema.release(&schema);
  return lists;
}

std::vector<std::string> english_stop_words() {
  const KeyTable words = load_stop_words({.stop_words = "english"}, {});
  std::vector<std::string> all(words.size());
  for (Id id = 0; id < words.size(); ++id) all[id] = words[id];
  return all;
}

}  // namespace firth
