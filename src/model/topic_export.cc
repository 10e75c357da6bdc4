#include "model/topic_export.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

#include "base/progress.h"
#include "base/workers.h"
#include "formats/csv_writer.h"
#include "json/json.h"
#include "model/stored_guides.h"

namespace firth {
namespace {

template <class Item>
void write_json_array(Output& output, std::string_view name, std::size_t size, Item item) {
  output.write(fmt::format(",\n\"{}\":[", name));
  for (std::size_t i = 0; i < size; ++i) output.write((i > 0 ? "," : "") + item(i));
  output.write("]");
}

}  // namespace

DocumentTable::DocumentTable(Output& output, std::span<const std::string> headings)
    : output_(output), table_(output, [&] {
        std::vector<ColumnBuffer> columns = {{"id"}, {"empty", TableWriter::Type::kBoolean}};
        for (const std::string& heading : headings)
          columns.push_back({heading, TableWriter::Type::kFloat});
        return columns;
      }()) {}

void DocumentTable::add(std::string_view id, bool empty, std::span<const float> values) {
  table_.add_text(id);
  table_.add_boolean(empty);
  for (const float value : values) table_.add_float(value);
}

void DocumentTable::add_all(std::size_t count, std::size_t threads,
                            const std::function<Row(std::size_t)>& row) {
  const std::optional<char> separator = table_.separator();
  if (!separator) {
    for (std::size_t i = 0; i < count; ++i) add(row(i).id, row(i).empty, row(i).values);
    return;
  }
  std::vector<std::string> lines(count);
  for_each_index(count, threads, [&, by = *separator](std::size_t i) {
    const auto [id, empty, values] = row(i);
    lines[i] = fmt::format("{1}{0}{2:d}{0}{3}\n", by, csv_id(id), empty, numbers_text(values, by));
  });
  for (const std::string& line : lines) output_.write(line);
}

void export_doc_topics(const TopicTables& tables, Output& output) {
  DocumentTable table(output, topic_columns(tables));
  ProgressCounter progress(Progress::Stage::kWriting, tables.document_count());
  for (std::size_t d = 0; d < tables.document_count(); ++d) {
    progress.set(d);
    const std::vector<double> exact = tables.proportions(d);
    table.add(tables.document_id(d), tables.assignments(d).empty(),
              std::vector<float>(exact.begin(), exact.end()));
  }
  table.finish();
}

void export_topic_words(const TopicTables& tables, Output& output) {
  // With a space, so that no word has the same name.
  std::vector<ColumnBuffer> columns = {{"topic number", TableWriter::Type::kInteger}};
  const std::vector<std::string> names = topic_names(tables);
  const bool is_named = any_name(names);
  if (is_named) columns.push_back({"topic name"});
  for (std::size_t id = 0; id < tables.file().size(); ++id)
    columns.push_back({std::string(tables.file().key(id)), TableWriter::Type::kFloat});
  TableWriter table(output, std::move(columns));
  const auto words = tables.words_by_topic();
  ProgressCounter progress(Progress::Stage::kWriting, tables.topics());
  for (std::size_t k = 0; k < tables.topics(); ++k) {
    progress.set(k);
    table.add_integer(static_cast<std::int64_t>(k));
    if (is_named) table.add_text(names[k]);
    for (const auto probability : tables.word_probabilities(k, words[k]))
      table.add_float(static_cast<float>(probability));
  }
  table.finish();
}

void export_assignments(const TopicTables& tables, Output& output) {
  for (std::size_t d = 0; d < tables.document_count(); ++d)
    output.write(fmt::format("{}\n", fmt::join(tables.assignments(d), " ")));
}

void export_mallet_state(const TopicTables& tables, Output& output) {
  output.write(fmt::format("#doc source pos typeindex type topic\n#alpha : {} \n#beta : {}\n",
                           fmt::join(tables.alpha(), " "), tables.beta()));
  // MALLET numbers words as it first meets them, and reads a state back only with those numbers.
  std::vector<std::int64_t> type_index(tables.file().size(), -1);
  std::int64_t types = 0;
  const Documents documents = tables.documents();
  ProgressCounter progress(Progress::Stage::kWriting, documents.size());
  for (std::size_t d = 0; d < documents.size(); ++d) {
    progress.set(d);
    const auto topics = tables.assignments(d);
    for (std::size_t at = 0; at < topics.size(); ++at) {
      const Id word = documents[d][at];
      if (type_index[word] < 0) type_index[word] = types++;
      output.write(fmt::format("{} NA {} {} {} {}\n", d, at, type_index[word],
                               tables.file().key(word), topics[at]));
    }
  }
}

// The arguments of pyLDAvis.prepare. The first two keep it from renumbering the topics.
void export_pyldavis(const TopicTables& tables, Output& output) {
  const ModelFile& file = tables.file();
  const auto words = tables.words_by_topic();
  output.write(R"({"sort_topics":false,"start_index":0)");
  write_json_array(output, "vocab", file.size(),
                   [&](std::size_t id) { return json_text(file.key(id)); });
  write_json_array(output, "term_frequency", file.size(), [&](std::size_t id) {
    return fmt::to_string(tables.word(static_cast<Id>(id)).tokens());
  });
  write_json_array(output, "doc_lengths", tables.document_count(),
                   [&](std::size_t d) { return fmt::to_string(tables.assignments(d).size()); });
  write_json_array(output, "topic_term_dists", tables.topics(), [&](std::size_t k) {
    return "[" + numbers_text(tables.word_probabilities(k, words[k])) + "]";
  });
  write_json_array(output, "doc_topic_dists", tables.document_count(),
                   [&](std::size_t d) { return "[" + numbers_text(tables.proportions(d)) + "]"; });
  output.write("}\n");
}

}  // namespace firth
