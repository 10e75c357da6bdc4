#include "eval/perplexity.h"

#include <cmath>
#include <numeric>

#include "base/progress.h"
#include "base/workers.h"
#include "topics/inference.h"

namespace firth {

void score_completion(const TopicTables& tables, const Documents& documents, std::size_t threads,
                      TopicScores& scores) {
  std::vector<double> log_probabilities(documents.size());
  ProgressCounter progress(Progress::Stage::kScoring, documents.size());
  for_each_index(documents.size(), threads, [&](std::size_t d) {
    const std::span<const Id> words = documents[d];
    std::vector<Id> seen;
    for (std::size_t at = 0; at < words.size(); at += 2) seen.push_back(words[at]);
    const WordProbability probability(tables, infer_proportions(tables, seen));
    for (std::size_t at = 1; at < words.size(); at += 2)
      log_probabilities[d] += std::log(probability(words[at]));
    progress.add();
  });
  for (std::size_t d = 0; d < documents.size(); ++d)
    scores.tokens_scored += documents[d].size() / 2;
  if (scores.tokens_scored == 0) return;
  const double sum = std::accumulate(log_probabilities.begin(), log_probabilities.end(), 0.0);
  scores.perplexity = std::exp(-sum / static_cast<double>(scores.tokens_scored));
}

}  // namespace firth
