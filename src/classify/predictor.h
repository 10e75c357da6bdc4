// A classifier that is ready to label texts, on any number of threads.
#pragma once

#include <mutex>

#include "classify/pooler.h"
#include "classify/ranker.h"

namespace firth {

using LabelLists = std::vector<std::vector<Prediction>>;

// What one thread needs in order to label texts.
class Labeller {
 public:
  explicit Labeller(const ClassifierTables& tables);

  // Calls `visit(i, ranker)` once the ranker has scored text i. Adds to the account's `tokens`,
  // `undecodable` and `empty_records`.
  template <class Visit>
  void label(std::span<const std::string_view> texts, Account& account, const Visit& visit) {
    pooler_->tokens = pooler_->undecodable = 0;
    pooler_->begin(texts);
    for (std::size_t i = 0; i < texts.size(); ++i) {
      std::ranges::fill(pooled_, 0);
      account.empty_records += pooler_->pool(i, pooled_.data()) ? 0 : 1;
      ranker_.score(pooled_.data());
      visit(i, ranker_);
    }
    account.tokens += pooler_->tokens;
    account.undecodable += pooler_->undecodable;
  }

 private:
  std::unique_ptr<Pooler> pooler_;
  LabelRanker ranker_;
  std::vector<float> pooled_;
};

// The model must outlive it. Threads may share it.
class Predictor {
 public:
  explicit Predictor(const ModelFile& model) : tables(model) {}

  // Lends a labeller, which keeps its cache from one call to the next.
  void with_labeller(const std::function<void(Labeller&)>& work) const;
  LabelLists predict(std::span<const std::string_view> texts, const PredictOptions& options) const;

  const ClassifierTables tables;

 private:
  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<Labeller>> idle_;
};

}  // namespace firth
