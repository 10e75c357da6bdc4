#include "report/records.h"

#include <algorithm>

#include "base/fail.h"
#include "formats/bag_of_words.h"
#include "formats/chunk_reader.h"
#include "json/json.h"
#include "model/topic_tables.h"
#include "options/option_lists.h"

namespace firth {
namespace {

constexpr std::size_t kKeptBytes = 1 << 14;

// Unless told a format, it reads as training did.
void inherit_reading(const ModelFile& model, std::span<const Path> inputs, ReportOptions& options) {
  if (options.input_format) return;
  InputOptions before;
  options_from_json(model.section("options"), input_options(before));
  for (const auto field : {&InputOptions::encoding, &InputOptions::text_column,
                           &InputOptions::id_column, &InputOptions::separator}) {
    if ((options.*field).empty()) options.*field = before.*field;
  }
  if (!options.header) options.header = before.header;
  if (!options.quoting) options.quoting = before.quoting;
  options.input_format = before.input_format;
  const auto needs_table = [](const Column& column) { return column.asked != kFolderColumn; };
  if (!options.input_format && std::ranges::any_of(record_columns(options), needs_table) &&
      !format_by_name(inputs[0]) && !is_directory(inputs[0]))
    options.input_format = InputFormat::kCsv;
  if (holds_bags(options.input_format) && options.vocab.empty()) options.vocab = before.vocab;
}

// Calls `visit(chunk, i, piece, ends)` for each piece of a record, the chunk's i-th.
template <class Visit>
void for_each_record_piece(ChunkReader& reader, Visit visit) {
  for (Chunk chunk; reader.next(chunk);) {
    std::string_view rest = chunk.text;
    for (std::size_t i = 0; !rest.empty(); ++i) {
      const std::string_view piece = rest.substr(0, rest.find_first_of("\r\n"));
      rest.remove_prefix(piece.size());
      visit(chunk, i, piece, !rest.empty());
      rest.remove_prefix(std::min<std::size_t>(rest.size(), rest.starts_with("\r\n") ? 2 : 1));
    }
  }
}

[[noreturn]] void fail_other_input(const std::string& how) {
  fail<DataError>("the input is not what the model was trained on: {}", how);
}

// The same count of rows in another order would put every document in the wrong group.
void check_words(const ModelFile& model, const std::map<std::size_t, std::string>& texts) {
  const Documents documents = TopicTables(model).documents();
  for (const auto& [document, text] : texts) {
    std::vector<Id> words = encode_document(text, model.lexicon());
    std::span<const Id> stored = documents[document];
    if (text.size() == kKeptBytes) stored = stored.first(std::min(stored.size(), words.size() / 2));
    std::ranges::sort(words);
    const auto is_there = [&](Id word) { return std::ranges::binary_search(words, word); };
    if (2 * std::ranges::count_if(stored, is_there) < std::ssize(stored))
      fail_other_input(fmt::format("record {} has other words", document + 1));
  }
}

}  // namespace

std::vector<Column> record_columns(const ReportOptions& options) {
  std::vector<Column> columns;
  if (!options.by.empty()) columns.push_back({"group", "by", options.by});
  if (!options.time_column.empty()) columns.push_back({"time", "time-column", options.time_column});
  return columns;
}

Records read_records(const ModelFile& model, std::span<const Path> inputs, ReportOptions options,
                     std::span<const std::size_t> wanted, const Monitor& monitor) {
  if (inputs.empty()) {
    for (const Column& column : record_columns(options))
      fail<OptionError>("--{} needs the input that the model was trained on, with that column",
                        column.flag);
    return {};
  }
  inherit_reading(model, inputs, options);
  const TextOptions text_options{options, model.tokenizer()};
  InputPart part = whole_input(inputs, options);
  part.columns = record_columns(options);
  InputWarnings warnings = part.warnings;
  ChunkReader reader(part, text_options, warnings);

  const bool of_topics = has_topics(model);
  const std::size_t documents = of_topics ? TopicTables(model).document_count() : model.size();
  Records records;
  for (const std::size_t row : wanted) records.texts[row];
  std::vector<ColumnValues*> columns;
  if (!options.by.empty()) columns.push_back(&records.groups);
  if (!options.time_column.empty()) columns.push_back(&records.times);
  for (ColumnValues* const column : columns) column->value_of.resize(documents);
  std::size_t count = 0;
  std::size_t found_by_id = 0;
  bool any_ids = false;
  for_each_record_piece(
      reader, [&](const Chunk& chunk, std::size_t i, std::string_view piece, bool ends) {
        const bool by_id = !of_topics && !chunk.ids.empty();
        const std::size_t row = by_id ? model.find(chunk.ids[i]).value_or(documents) : count;
        count += ends ? 1 : 0;
        any_ids = any_ids || by_id;
        if (row >= documents) return;
        found_by_id += by_id ? 1 : 0;
        for (std::size_t c = 0; c < columns.size(); ++c)
          columns[c]->value_of[row] = columns[c]->values.add(chunk.cell(c, i));
        const auto found = records.texts.find(row);
        if (found == records.texts.end()) return;
        std::string& text = found->second.append(piece).append(ends ? " " : "");
        text.resize(std::min(kKeptBytes, text.size()));
      });
  warnings.report(monitor);

  const bool cut_short = count > documents && model.section("options").contains("max_tokens");
  if (found_by_id == 0 && any_ids) fail_other_input("none of its ids is the model's");
  if (found_by_id == 0 && count != documents && !cut_short)
    fail_other_input(
        fmt::format("it has {}, for {}", plural(count, "record"), plural(documents, "document")));
  if (of_topics && !holds_bags(options.input_format)) check_words(model, records.texts);
  return records;
}

}  // namespace firth
