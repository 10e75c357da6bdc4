#include "kinds/words/word_inferrer.h"

#include <cmath>
#include <numeric>

#include "base/workers.h"
#include "json/json.h"

namespace firth {

WordInferrer::WordInferrer(const ModelFile& model, const InferOptions& options)
    : Inferrer(model, options, "dim", vector_table(model).width()),
      model_(model),
      vectors_(vector_table(model)),
      imported_(!model.section("options").contains("tokenizer")) {
  refuse_gpu_inference(options);
  if (has_subwords(model)) subwords_.emplace(model);
  const auto counts = model.keys().counts().all();
  tokens_ = static_cast<double>(std::reduce(counts.begin(), counts.end()));
  lexicon.find = [this](std::string_view token) { return find(token); };
}

// An imported model does not say how its text was tokenised, so "River," is also tried as "river".
std::optional<Id> WordInferrer::find(std::string_view token) {
  std::optional<Id> id = model_.find(token);
  if (!id && imported_) {
    constexpr std::string_view kPunctuation = "!\"'(),.:;?[]";
    token.remove_prefix(std::min(token.size(), token.find_first_not_of(kPunctuation)));
    token = token.substr(0, token.find_last_not_of(kPunctuation) + 1);
    id = model_.find_typed(token);
  }
  if (!subwords_) return id && trained_flags(model_)[*id] != 0 ? id : std::nullopt;
  return id || token.empty() ? id : static_cast<Id>(model_.size()) + unseen_.add(token);
}

// Without counts, a word's share of the text is taken from its rank, by Zipf's law.
float WordInferrer::weight(Id word) const {
  constexpr double kHalfWeightShare = 1e-3;
  if (word >= model_.size()) return 1;
  const double share =
      tokens_ > 0 ? static_cast<double>(model_.count(word)) / tokens_
                  : 1 / ((word + 2.7) * std::log(static_cast<double>(model_.size()) + 2.7));
  return static_cast<float>(kHalfWeightShare / (kHalfWeightShare + share));
}

void WordInferrer::infer(Documents all, std::size_t first, std::span<InferredRow> rows) {
  for_each_index(rows.size(), threads, [&](std::size_t i) {
    std::vector<float> mean(width);
    float weights = 0;
    for (const Id word : all[first + i]) {
      const bool is_key = word < model_.size();
      const auto unseen =
          is_key ? std::vector<float>() : subwords_->vector_of(unseen_[word - model_.size()]);
      const std::span<const float> vector = is_key ? vectors_.row(word) : unseen;
      const float share = weight(word);
      for (std::size_t d = 0; d < mean.size(); ++d) mean[d] += share * vector[d];
      weights += share;
    }
    for (float& value : mean) value = weights > 0 ? value / weights : 0;
    rows[i].set_vector(mean);
  });
}

}  // namespace firth
