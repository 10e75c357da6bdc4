#include "present/arrays.h"

#include "api/report.h"
#include "base/progress.h"
#include "kinds/key_predictions.h"
#include "kinds/list.h"
#include "kinds/topics/exports.h"
#include "model/internals.h"
#include "model/key_names.h"
#include "model/stored_guides.h"
#include "model/topic_tables.h"
#include "model/vector_tables.h"
#include "search/neighbour_table.h"
#include "search/search.h"
#include "search/spelling.h"

namespace firth {
namespace {

// The rows that `row` gives for each index below `rows`, as one flat array.
template <class Row>
std::vector<float> stacked(std::size_t rows, std::size_t width, const Row& row) {
  std::vector<float> values;
  values.reserve(rows * width);
  for (std::size_t i = 0; i < rows; ++i) {
    Interruption::point();
    for (const double value : row(i)) values.push_back(static_cast<float>(value));
  }
  return values;
}

}  // namespace

bool has_topics(const Model& model) { return has_topics(file_of(model)); }
bool keys_are_documents(const Model& model) { return file_of(model).keys_are_documents(); }
std::string missing_key_advice(const Model& model, std::string_view key) {
  return advice_for_missing(file_of(model), key);
}
std::string_view file_bytes(const Model& model) { return file_of(model).bytes(); }

std::vector<std::string_view> table_keys(const Model& model, const std::string& table) {
  const StoredKeys& keys = keys_of_table(file_of(model), table);
  std::vector<std::string_view> all(keys.size());
  for (std::size_t id = 0; id < keys.size(); ++id) all[id] = keys[id];
  return all;
}

std::span<const std::uint64_t> table_counts(const Model& model, const std::string& table) {
  return keys_of_table(file_of(model), table).counts().all();
}

std::span<const float> table_rows(const Model& model, const std::string& table) {
  return vector_table(file_of(model), table).all();
}

std::span<const std::uint8_t> trained_rows(const Model& model) {
  return trained_flags(file_of(model)).all();
}

DocumentRows infer_all(const Model& model, const std::vector<Path>& inputs,
                       const InferOptions& options, const Monitor& monitor) {
  const ModelFile& file = file_of(model);
  DocumentRows all;
  infer_rows(file, *kind_of(file).make_inferrer(file, options), inputs, {}, options, monitor,
             [&](std::span<const InferredRow> rows) {
               for (const InferredRow& row : rows) {
                 all.ids.push_back(row.id);
                 all.empty.push_back(row.empty ? 1 : 0);
                 all.values.insert(all.values.end(), row.values.begin(), row.values.end());
               }
             });
  return all;
}

NeighbourColumns all_neighbours(const VectorModel& model, const SearchOptions& options,
                                const Monitor& monitor) {
  const ProgressReporter reporter(monitor, Progress::Stage::kSearching);
  const Search search(file_of(model), options, monitor);
  NeighbourColumns all;
  for_each_neighbour(file_of(model), search, [&](Id key, std::size_t rank, Match match) {
    all.keys.push_back(key);
    all.ranks.push_back(static_cast<std::int32_t>(rank));
    all.neighbours.push_back(match.id);
    all.scores.push_back(match.score);
  });
  return all;
}

RecommendationColumns all_recommendations(const Model& model, const std::vector<Path>& inputs,
                                          const RecommendOptions& options, const Monitor& monitor) {
  RecommendationColumns all;
  const auto take = [&](std::string_view user, std::span<const Match> list) {
    all.users.emplace_back(user);
    all.lengths.push_back(static_cast<std::uint32_t>(list.size()));
    for (const Match& match : list) {
      all.items.push_back(match.id);
      all.scores.push_back(match.score);
    }
  };
  kind_of(file_of(model)).recommend({file_of(model), inputs, options, monitor}, take);
  return all;
}

PredictionColumns all_key_predictions(const Model& model, const std::vector<Path>& inputs,
                                      const PredictOptions& options, const Monitor& monitor) {
  check_prediction(file_of(model), inputs, options);
  PredictionColumns all;
  const ProgressReporter reporter(monitor, Progress::Stage::kInferring);
  predict_for_keys(file_of(model), inputs, options, reporter.monitor(),
                   [&](const KeyPrediction& row) {
                     all.keys.emplace_back(row.key);
                     all.guesses.emplace_back(row.guess);
                     all.probabilities.push_back(row.probability);
                     all.ranks.push_back(static_cast<std::int32_t>(row.rank));
                   });
  return all;
}

std::vector<std::string_view> all_key_names(const Model& model) {
  std::vector<std::string_view> names(has_key_names(file_of(model)) ? model.size() : 0);
  for (std::size_t id = 0; id < names.size(); ++id) names[id] = key_name(file_of(model), id);
  return names;
}

DocumentRows training_documents(const TopicModel& model) {
  const TopicTables tables(file_of(model));
  DocumentRows all;
  for (std::size_t document = 0; document < tables.document_count(); ++document) {
    all.ids.push_back(tables.document_id(document));
    all.empty.push_back(tables.assignments(document).empty() ? 1 : 0);
  }
  return all;
}

std::vector<float> document_topics(const TopicModel& model) {
  const TopicTables tables(file_of(model));
  return stacked(tables.document_count(), tables.topics(),
                 [&](std::size_t document) { return tables.proportions(document); });
}

std::vector<float> topic_word_probabilities(const TopicModel& model) {
  const TopicTables tables(file_of(model));
  const auto words = tables.words_by_topic();
  return stacked(tables.topics(), model.size(),
                 [&](std::size_t topic) { return tables.word_probabilities(topic, words[topic]); });
}

std::span<const std::uint64_t> topic_totals(const TopicModel& model) {
  return TopicTables(file_of(model)).totals();
}

std::vector<std::string> topic_headings(const TopicModel& model) {
  return topic_columns(TopicTables(file_of(model)));
}

ResultTable exported_table(const TopicModel& model, const std::string& format,
                           const ExportOptions& options, const Monitor& monitor) {
  const ProgressReporter reporter(monitor, Progress::Stage::kWriting);
  return topic_table(file_of(model), format, options, reporter.monitor());
}

std::string report_html(const Model& model, const Path& path, const std::vector<Path>& inputs,
                        const ReportOptions& options, const Monitor& monitor) {
  return report_page(model, path, inputs, options, monitor);
}

}  // namespace firth
