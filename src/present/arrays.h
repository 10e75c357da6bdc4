// A model's tables and results in bulk, for front ends that hand them on as arrays. A `table` is
// "vectors", "output" or "words". Views are valid while the model is.
#pragma once

#include "base/interruption.h"
#include "base/result_table.h"
#include "firth/topics.h"

namespace firth {

bool has_topics(const Model& model);
bool keys_are_documents(const Model& model);
// Such as "; did you mean 'river'?", to end a message about a key that the model lacks; or empty.
std::string missing_key_advice(const Model& model, std::string_view key);
std::string_view file_bytes(const Model& model);

std::vector<std::string_view> table_keys(const Model& model, const std::string& table);
std::span<const std::uint64_t> table_counts(const Model& model, const std::string& table);
std::span<const float> table_rows(const Model& model, const std::string& table);
std::span<const std::uint8_t> trained_rows(const Model& model);

// A row of numbers for each of some documents.
struct DocumentRows {
  std::vector<std::string> ids;
  std::vector<std::uint8_t> empty;
  std::vector<float> values;
};
// As `Model::infer_to` would write them.
DocumentRows infer_all(const Model& model, const std::vector<Path>& inputs,
                       const InferOptions& options, const Monitor& monitor);

// The columns of the `neighbours` export, with keys as their numbers.
struct NeighbourColumns {
  std::vector<std::uint32_t> keys;
  std::vector<std::int32_t> ranks;
  std::vector<std::uint32_t> neighbours;
  std::vector<float> scores;
};
NeighbourColumns all_neighbours(const VectorModel& model, const SearchOptions& options,
                                const Monitor& monitor);

// The columns that `Model::recommend_to` would write, with each user once and items as numbers.
struct RecommendationColumns {
  std::vector<std::string> users;
  std::vector<std::uint32_t> lengths;  // Of each user's list.
  std::vector<std::uint32_t> items;
  std::vector<float> scores;
};
RecommendationColumns all_recommendations(const Model& model, const std::vector<Path>& inputs,
                                          const RecommendOptions& options, const Monitor& monitor);
// The columns that `Model::predict_to` would write for a model of vectors. Only labels have ranks.
struct PredictionColumns {
  std::vector<std::string> keys;
  std::vector<std::string> guesses;
  std::vector<float> probabilities;
  std::vector<std::int32_t> ranks;
};
PredictionColumns all_key_predictions(const Model& model, const std::vector<Path>& inputs,
                                      const PredictOptions& options, const Monitor& monitor);
// Empty if no key has a name.
std::vector<std::string_view> all_key_names(const Model& model);

DocumentRows training_documents(const TopicModel& model);  // Without their values, which are these:
std::vector<float> document_topics(const TopicModel& model);
std::vector<float> topic_word_probabilities(const TopicModel& model);
std::span<const std::uint64_t> topic_totals(const TopicModel& model);
std::vector<std::string> topic_headings(const TopicModel& model);  // Of the doc-topics export.
// The export top-docs, main-topics, topic-groups or effects.
ResultTable exported_table(const TopicModel& model, const std::string& format,
                           const ExportOptions& options, const Monitor& monitor);

// The report's HTML, which is also written to `path` unless that is empty.
std::string report_html(const Model& model, const Path& path, const std::vector<Path>& inputs,
                        const ReportOptions& options, const Monitor& monitor);

}  // namespace firth
