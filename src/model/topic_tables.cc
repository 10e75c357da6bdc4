#include "model/topic_tables.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/fail.h"
#include "kernels/gibbs.h"

namespace firth {

TopicTables::TopicTables(const ModelFile& file) : file_(file) {
  if (!has_topics(file))
    fail<DataError>("{} is a model of {}, and has no topics", file.name(), printable(file.kind()));
  alpha_ = file.view<double>("alpha").all();
  beta_ = file.view<double>("beta")[0];
  totals_ = file.table<std::uint64_t>("totals", topics()).all();
  for (const std::uint64_t total : totals_) {
    scales_.push_back(1 / (static_cast<double>(total) + static_cast<double>(file.size()) * beta_));
  }
  word_offsets_ = file.table<std::uint64_t>("words.offsets", file.size() + 1);
  word_topics_ = file.view<std::uint16_t>("words.topics");
  word_counts_ = file.view<std::uint32_t>("words.counts");
  document_offsets_ = file.table<std::uint64_t>("documents.offsets", file.account().records + 1);
  document_topics_ = file.view<std::uint16_t>("documents.topics");
  if (file.has(kCoefficientsTensor)) {
    coefficients_ = file.view<float>(kCoefficientsTensor);
    design_rows_ = file.view<Id>(kDesignRowsTensor);
    design_values_ = file.view<float>(kDesignValuesTensor);
    profiles_ = file.table<Id>(kProfilesTensor, document_count());
    if (coefficients_.width() != topics() || design_rows_.width() != design_values_.width())
      file.fail_damaged("its covariates are malformed");
  }
  if (!has_document_ids(file)) return;
  ids_ = StoredKeys(file, kIdsPrefix);
  document_ids_ = file.table<Id>(kDocumentIdsTensor, document_count());
}

std::string TopicTables::document_id(std::size_t document) const {
  return ids_.size() == 0 ? std::to_string(document + 1)
                          : std::string(ids_[document_ids_[document]]);
}

std::span<const std::uint16_t> TopicTables::checked(
    std::span<const std::uint16_t> topic_numbers) const {
  if (!topic_numbers.empty() && std::ranges::max(topic_numbers) >= topics())
    file_.fail_damaged("it names a topic that it lacks");
  return topic_numbers;
}

WordTopics TopicTables::word(Id id) const {
  const auto ends = word_offsets_.slice(id, 2);
  if (ends[1] - ends[0] > topics()) file_.fail_damaged("a word is in too many topics");
  return {checked(word_topics_.slice(ends[0], ends[1] - ends[0])),
          word_counts_.slice(ends[0], ends[1] - ends[0])};
}

std::vector<std::vector<WordCount>> TopicTables::words_by_topic() const {
  std::vector<std::vector<WordCount>> lists(topics());
  for (Id id = 0; id < file_.size(); ++id) {
    const WordTopics row = word(id);
    for (std::size_t i = 0; i < row.topics.size(); ++i)
      lists[row.topics[i]].push_back({id, row.counts[i]});
  }
  return lists;
}

std::vector<double> TopicTables::word_probabilities(std::size_t topic,
                                                    std::span<const WordCount> its_words) const {
  std::vector<double> probabilities(file_.size(), beta_ * scales_[topic]);
  for (const auto [id, count] : its_words) probabilities[id] = (count + beta_) * scales_[topic];
  return probabilities;
}

Documents TopicTables::documents() const {
  const Documents all{document_offsets_.all(),
                      file_.table<Id>("documents.words", document_topics_.size()).all()};
  if (!std::ranges::is_sorted(all.offsets) || all.offsets.back() != all.words.size() ||
      std::ranges::any_of(all.words, [&](Id id) { return id >= file_.size(); })) {
    file_.fail_damaged("its documents are malformed");
  }
  return all;
}

std::span<const std::uint16_t> TopicTables::assignments() const {
  return checked(document_topics_.all());
}

std::span<const std::uint16_t> TopicTables::assignments(std::size_t document) const {
  const auto ends = document_offsets_.slice(document, 2);
  return checked(document_topics_.slice(ends[0], ends[1] - ends[0]));
}

std::vector<double> TopicTables::prior_of(std::size_t document) const {
  if (!has_covariates()) return {alpha_.begin(), alpha_.end()};
  const std::span<const float> intercept = coefficients_.row(0);
  std::vector<double> prior(intercept.begin(), intercept.end());
  const std::span<const float> values = design_values_.row(profiles_[document]);
  for (std::size_t i = 0; const Id row : design_rows_.row(profiles_[document])) {
    const double value = values[i++];
    for (std::size_t k = 0; const float each : coefficients_.row(row)) prior[k++] += value * each;
  }
  for (double& each : prior)
    each = std::exp(std::clamp<double>(each, -kMostLogPrior, kMostLogPrior));
  return prior;
}

std::vector<double> TopicTables::proportions(std::size_t document) const {
  std::vector<double> weights = prior_of(document);
  for (const std::uint16_t topic : assignments(document)) ++weights[topic];
  const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= sum;
  return weights;
}

std::span<const ShareCounter::Share> ShareCounter::shares(std::size_t document) {
  shares_.clear();
  const auto topics = tables_.assignments(document);
  for (const auto topic : topics) {
    if (counts_[topic]++ == 0) shares_.push_back({topic, 0});
  }
  for (Share& each : shares_)
    each.share = std::exchange(counts_[each.topic], 0) / static_cast<double>(topics.size());
  return shares_;
}

}  // namespace firth
