#include "json/result_json.h"

#include <algorithm>

#include "json/account_json.h"
#include "json/json.h"

namespace firth {
namespace {

Json number_or_null(std::optional<double> value) { return value ? Json(*value) : Json(); }

double coverage(std::uint64_t part, std::uint64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

Json analogy_json(const AnalogyScore& score) {
  return {{"accuracy", number_or_null(score.accuracy)},
          {"coverage", coverage(score.covered, score.questions)},
          {"correct", score.correct},
          {"covered", score.covered},
          {"questions", score.questions}};
}

Json with_counts(Json json, const PrecisionRecall& counts) {
  json.update({{"precision", counts.precision()},
               {"recall", counts.recall()},
               {"f1", counts.f1()},
               {"given", counts.given},
               {"predicted", counts.predicted},
               {"correct", counts.correct}});
  return json;
}

}  // namespace

Coherence mean_coherence(const TopicScores& scores) {
  std::vector<Coherence> counted = scores.topics;
  std::erase_if(counted, [](const Coherence& score) { return score.words < 2; });
  if (counted.empty()) counted = scores.topics;
  Coherence mean;
  for (const Coherence& score : counted) {
    mean.npmi += score.npmi / static_cast<double>(counted.size());
    mean.umass += score.umass / static_cast<double>(counted.size());
    mean.exclusivity += score.exclusivity / static_cast<double>(counted.size());
  }
  return mean;
}

void to_json(Json& json, const AnalogyScores& scores) {
  json = analogy_json(scores.total);
  for (const AnalogyScore& section : scores.sections) {
    if (section.section.empty()) continue;
    json["sections"].emplace_back(Json{{"section", section.section}}).update(analogy_json(section));
  }
}

void to_json(Json& json, const PairScore& score) {
  json = {{"spearman", number_or_null(score.spearman)},
          {"pearson", number_or_null(score.pearson)},
          {"coverage", coverage(score.covered, score.pairs)},
          {"covered", score.covered},
          {"pairs", score.pairs}};
}

void to_json(Json& json, const LabelScore& score) {
  json = {{"micro_f1", number_or_null(score.micro_f1)},
          {"macro_f1", number_or_null(score.macro_f1)},
          {"commonest_micro_f1", number_or_null(score.commonest_micro_f1)},
          {"labels", score.labels},
          {"coverage", coverage(score.covered, score.keys)},
          {"covered", score.covered},
          {"keys", score.keys}};
}

void to_json(Json& json, const ClassifierScores& scores) {
  json = with_counts({{"texts", scores.texts},
                      {"precision_at_1", scores.precision_at_1},
                      {"commonest_precision_at_1", scores.commonest_precision_at_1},
                      {"calibration_error", scores.calibration_error},
                      {"macro_f1", scores.macro_f1}},
                     scores.overall);
  for (const char* const list : {"labels", "confusions"}) json[list] = Json::array();
  for (const auto& each : scores.labels)
    json["labels"].push_back(with_counts({{"label", each.label}}, each));
  for (const auto& [given, predicted, texts] : scores.confusions)
    json["confusions"].push_back({{"given", given}, {"predicted", predicted}, {"texts", texts}});
  for (const auto& each : scores.thresholds)
    json["thresholds"].push_back(with_counts({{"threshold", each.threshold}}, each));
}

void to_json(Json& json, const Forecast& forecast) {
  json = forecast.account;
  json["sample"] = Json::array();
  for (const auto& tokens : forecast.sample) {
    Json& record = json["sample"].emplace_back(Json::array());
    for (const auto& [key, kept] : tokens) record.push_back({{"key", key}, {"kept", kept}});
  }
  json["forecast"] = {{"peak_bytes", forecast.peak_bytes},
                      {"model_bytes", forecast.model_bytes},
                      {"seconds", forecast.seconds}};
  if (forecast.bytes_sent > 0) json["forecast"]["bytes_sent"] = forecast.bytes_sent;
}

Json topic_scores_json(const TopicScores& scores, bool held_out) {
  const Coherence mean = mean_coherence(scores);
  Json json = {{"npmi", mean.npmi},
               {"umass", mean.umass},
               {"exclusivity", mean.exclusivity},
               {"reference", held_out ? "given texts" : "training documents"}};
  for (std::size_t k = 0; const Coherence& score : scores.topics) {
    json["topics"].push_back({{"topic", k++},
                              {"npmi", score.npmi},
                              {"umass", score.umass},
                              {"exclusivity", score.exclusivity},
                              {"words", score.words},
                              {"missing_words", score.missing_words}});
  }
  if (!held_out) return json;
  json.update({{"perplexity", number_or_null(scores.perplexity)},
               {"estimator", "document completion"},
               {"coverage", coverage(scores.tokens_known, scores.tokens)},
               {"tokens_scored", scores.tokens_scored}});
  return json;
}

}  // namespace firth
