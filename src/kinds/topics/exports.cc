#include "kinds/topics/exports.h"

#include "base/interruption.h"
#include "eval/effects.h"
#include "kinds/kind.h"
#include "kinds/text_options.h"
#include "model/stored_guides.h"
#include "model/topic_export.h"
#include "model/vector_tables.h"
#include "report/page.h"
#include "report/records.h"
#include "report/topic_documents.h"

namespace firth {
namespace {

class TopicTableMaker {
 public:
  TopicTableMaker(const ModelFile& model, const ExportOptions& options, const Monitor& monitor)
      : tables_(model), names_(topic_names(tables_)), options_(options), monitor_(monitor) {}

  ResultTable top_documents() {
    constexpr std::size_t kTextBytes = 16'000;  // Within what a spreadsheet's cell holds.
    const auto lists = typical_documents(tables_, options_.neighbours.top);
    const Records records = read(documents_among(lists));
    for (std::size_t k = 0; k < lists.size(); ++k) {
      for (std::size_t rank = 1; const TypicalDocument& each : lists[k]) {
        add_topic(k)
            .integer("rank", rank++)
            .text("id", tables_.document_id(each.document))
            .real("share", each.share);
        if (!options_.by.empty())
          table_.text("group", records.groups.values[records.groups.value_of[each.document]]);
        if (options_.inputs.empty()) continue;
        const std::string& text = records.texts.at(each.document);
        table_.text(
            "text",
            clipped(std::string_view(text).substr(0, text.find_last_not_of(' ') + 1), kTextBytes));
      }
    }
    return std::move(table_);
  }

  ResultTable main_topics() {
    const Records records = read({});
    for (std::size_t d = 0; d < tables_.document_count(); ++d) {
      Interruption::point();
      const std::vector<double> shares = tables_.proportions(d);
      const auto largest = std::ranges::max_element(shares);
      table_.text("id", tables_.document_id(d)).truth("empty", tables_.assignments(d).empty());
      add_topic(largest - shares.begin()).real("share", *largest);
      if (!options_.by.empty())
        table_.text("group", records.groups.values[records.groups.value_of[d]]);
    }
    return std::move(table_);
  }

  ResultTable topic_groups() {
    constexpr std::size_t kMostRows = 20'000'000;
    if (options_.by.empty()) fail<OptionError>("the table of topics by group needs --by");
    const Groups groups = make_groups(read({}).groups, SIZE_MAX);
    if (groups.names.size() * names_.size() > kMostRows) {
      fail<DataError>(
          "--by {} has {} groups, too many for a row for each topic; choose a coarser column",
          excerpt(options_.by), groups.names.size());
    }
    const auto [documents, shares] = prevalence(tables_, groups);
    for (std::size_t k = 0; k < shares.size(); ++k) {
      for (std::size_t group = 0; group < documents.size(); ++group) {
        add_topic(k)
            .text("group", groups.names[group])
            .integer("documents", documents[group])
            .real("share", documents[group] > 0 ? shares[k][group] : NAN);
      }
    }
    return std::move(table_);
  }

  ResultTable effects() {
    if (!tables_.has_covariates())
      fail<OptionError>("effects need a model that was trained with --covariates");
    const std::vector<Effect> all = estimate_effects(tables_, monitor_);
    for (std::size_t k = 0; k < names_.size(); ++k) {
      for (const Effect& each : all) {
        add_topic(k)
            .text("covariate", each.covariate)
            .text("level", each.level)
            .integer("documents", each.documents)
            .real("effect", each.change[k])
            .real("low", each.change[k] - each.margin[k])
            .real("high", each.change[k] + each.margin[k])
            .real("coefficient", each.coefficient[k]);
      }
    }
    return std::move(table_);
  }

 private:
  ResultTable& add_topic(std::size_t k) {
    return table_.integer("topic", k).text("name", names_[k]);
  }

  Records read(std::span<const std::size_t> wanted) const {
    ReportOptions reading{options_.reading, options_.by};
    check(options_of(reading));
    check_word_numbers(reading, tables_.file());
    return read_records(tables_.file(), options_.inputs, reading, wanted, monitor_);
  }

  TopicTables tables_;
  std::vector<std::string> names_;
  const ExportOptions& options_;
  const Monitor& monitor_;
  ResultTable table_;
};

const std::map<std::string_view, ResultTable (TopicTableMaker::*)()> kTopicTables = {
    {"effects", &TopicTableMaker::effects},
    {"main-topics", &TopicTableMaker::main_topics},
    {"top-docs", &TopicTableMaker::top_documents},
    {"topic-groups", &TopicTableMaker::topic_groups}};

const std::map<std::string_view, void (*)(const TopicTables&, Output&)> kTopicWriters = {
    {"assignments", export_assignments},
    {"doc-topics", export_doc_topics},
    {"mallet-state", export_mallet_state},
    {"pyldavis", export_pyldavis},
    {"topic-words", export_topic_words}};

void check_topic_export(std::string_view format, ExportOptions options) {
  if (!kTopicTables.contains(format) && !kTopicWriters.contains(format)) {
    fail<OptionError>(
        "--format for topics must be doc-topics, main-topics, top-docs, topic-words, topic-groups, "
        "effects, assignments, mallet-state or pyldavis, not {}",
        excerpt(format));
  }
  check(options_of(options.neighbours));
  if (format == "top-docs") options.neighbours.top = SearchOptions().top;
  refuse_search_options(options);
  if (format == "effects" || kTopicWriters.contains(format)) refuse_inputs(options);
  if (!options.keys.empty()) fail<OptionError>("--keys is for models of vectors");
  if (options.table != kVectorsTensor) fail<OptionError>("--table is for models of vectors");
}

}  // namespace

ResultTable topic_table(const ModelFile& model, std::string_view format,
                        const ExportOptions& options, const Monitor& monitor) {
  check_topic_export(format, options);
  return std::invoke(kTopicTables.at(format), TopicTableMaker(model, options, monitor));
}

void export_topics(const ModelFile& model, const Path& path, std::string_view format,
                   const ExportOptions& options, const Monitor& monitor) {
  check_topic_export(format, options);
  for (const Path& input : files_read(options.inputs, TextOptions{options.reading}))
    check_distinct(path, input);
  Output output(path, Compression::kByName);
  if (kTopicWriters.contains(format)) {
    kTopicWriters.at(format)(TopicTables(model), output);
  } else {
    write_results(topic_table(model, format, options, monitor), output);
  }
  output.commit();
}

}  // namespace firth
