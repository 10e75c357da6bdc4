#include "firth/topics.h"

#include <numeric>

#include "base/fail.h"
#include "base/progress.h"
#include "eval/coherence.h"
#include "eval/perplexity.h"
#include "eval/topic_match.h"
#include "kinds/inference.h"
#include "model/internals.h"
#include "model/stored_guides.h"
#include "options/option_lists.h"
#include "topics/inference.h"
#include "topics/topic_words.h"

namespace firth {
namespace {

constexpr double kDistinctiveLambda = 0.3;

void check_document(const TopicTables& tables, std::size_t index) {
  if (index >= tables.document_count())
    fail<KeyError>("there is no document number {} among {}", index, tables.document_count());
}

}  // namespace

TopicModel::TopicModel(Model model) : Model(std::move(model)) { documents(); }

std::span<const double> TopicModel::alpha() const { return TopicTables(file_of(*this)).alpha(); }
double TopicModel::beta() const { return TopicTables(file_of(*this)).beta(); }
std::size_t TopicModel::documents() const { return TopicTables(file_of(*this)).document_count(); }

std::vector<TopicSummary> TopicModel::summarize(std::size_t top) const {
  const TopicTables tables(file_of(*this));
  const auto frequent = top_words(tables, top, 1);
  const auto distinctive = top_words(tables, top, kDistinctiveLambda);
  const double tokens = std::accumulate(tables.totals().begin(), tables.totals().end(), 0.0);
  std::vector<TopicSummary> summaries;
  for (std::size_t k = 0; k < tables.topics(); ++k) {
    const auto named = [&](const std::vector<WordCount>& words) {
      std::vector<TopicWord> result;
      result.reserve(words.size());
      for (const auto [word, count] : words)
        result.push_back({std::string(key(word)), (count + tables.beta()) * tables.scales()[k]});
      return result;
    };
    summaries.push_back({static_cast<double>(tables.totals()[k]) / tokens, named(frequent[k]),
                         named(distinctive[k])});
  }
  return summaries;
}

std::vector<std::string> TopicModel::names() const {
  return topic_names(TopicTables(file_of(*this)));
}

TopicModel TopicModel::named(const std::vector<std::string>& names) const {
  return TopicModel(Internals::model(with_names(file_of(*this), names)));
}

std::vector<TopicMatch> TopicModel::match(const TopicModel& other) const {
  return match_topics(TopicTables(file_of(*this)), TopicTables(file_of(other)));
}

Proportions TopicModel::document(std::size_t index) const {
  const TopicTables tables(file_of(*this));
  check_document(tables, index);
  return {tables.proportions(index), tables.assignments(index).empty()};
}

std::string TopicModel::document_id(std::size_t index) const {
  const TopicTables tables(file_of(*this));
  check_document(tables, index);
  return tables.document_id(index);
}

Proportions TopicModel::infer(std::string_view text) const {
  const std::vector<Id> words = encode_document(text, file_of(*this).lexicon());
  return {infer_proportions(TopicTables(file_of(*this)), words), words.empty()};
}

TopicScores TopicModel::score(const std::vector<Path>& texts, const InferOptions& options,
                              const Monitor& monitor) const {
  refuse_gpu_inference(options);
  const std::size_t workers = checked_threads(options.threads);
  const TopicTables tables(file_of(*this));
  const ProgressReporter reporter(monitor, Progress::Stage::kScoring);
  if (texts.empty()) return {.topics = coherence(tables, tables.documents())};

  const NewDocuments read = read_new_documents(file_of(*this), tables.file().lexicon(), texts, {},
                                               options, reporter.monitor());
  std::map<std::string, std::uint64_t> dropped = read.account.dropped;
  TopicScores scores{.topics = coherence(tables, read.view()),
                     .tokens = read.account.tokens - dropped["stop_words"] - dropped["encoded"],
                     .tokens_known = read.words.size()};
  score_completion(tables, read.view(), workers, scores);
  return scores;
}

}  // namespace firth
