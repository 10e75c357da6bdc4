#include "search/searcher.h"

#include <cmath>

#include "base/fail.h"
#include "search/approximate_search.h"
#include "search/exact_search.h"

namespace firth {
namespace {

constexpr std::size_t kMostMatchesPerBatch = 1 << 22;
constexpr std::size_t kExactBatch = 2048;
// Each batch pays for loading the keys' rows, and for a sample of exact searches.
constexpr std::size_t kApproximateBatch = 1 << 16;

// Of equal size, so that the last is not too small to be searched approximately.
std::size_t batch_size(std::size_t questions, std::size_t top, std::size_t most) {
  most = std::clamp<std::size_t>(kMostMatchesPerBatch / std::max<std::size_t>(top, 1), 1, most);
  return questions == 0 ? most : divide_up(questions, divide_up(questions, most));
}

}  // namespace

Searcher::Searcher(const ModelFile& model, std::span<const float> biases, const SearchRules& rules,
                   std::size_t questions)
    : rules_(rules),
      keys_(model, biases, rules.among),
      questions_(questions),
      batch_(batch_size(questions, rules.top, kApproximateBatch)),
      index_(make_index()),
      progress_(Progress::Stage::kSearching, questions * keys_.among().count) {
  if (!index_) batch_ = batch_size(questions, rules.top, kExactBatch);
}

// Each cell costs at most as much to make as two exact searches, so the index takes at most a
// twelfth of the time that the questions would take without it.
std::optional<InvertedFile> Searcher::make_index() const {
  constexpr std::size_t kLeastKeys = 10'000;
  constexpr std::size_t kLeastKeysPerCell = 100;
  constexpr std::size_t kLeastQuestionsPerCell = 24;
  const std::size_t keys = keys_.among().count;
  const double recall = rules_.recall.value_or(1);
  if (recall >= 1 || keys < kLeastKeys || keys < 100 * rules_.top ||
      batch_ < 5 * recall_sample_size(recall))
    return std::nullopt;
  const std::size_t cells =
      std::min({static_cast<std::size_t>(2 * std::sqrt(keys)), keys / kLeastKeysPerCell,
                questions_ / kLeastQuestionsPerCell});
  return InvertedFile(keys_, cells, rules_.threads);
}

Answers Searcher::find(std::span<const Question> questions) {
  if (questions.empty()) return {};
  auto [answers, recall] =
      index_ ? search_approximately(keys_, *index_, questions, rules_.top,
                                    rules_.recall.value_or(1), rules_.threads, progress_)
             : ApproximateAnswers{
                   search_exactly(keys_, questions, rules_.top, rules_.threads, progress_), 1};
  sum_of_recalls_ += recall * static_cast<double>(questions.size());
  answered_ += questions.size();
  if (answered_ == questions_) report_recall();
  return std::move(answers);
}

void Searcher::report_recall() const {
  if (!rules_.recall || rules_.monitor == nullptr || !rules_.monitor->on_progress) return;
  if (!rules_.monitor->on_progress({.stage = Progress::Stage::kSearching,
                                    .fraction = 1,
                                    .recall = sum_of_recalls_ / static_cast<double>(answered_)}))
    fail<Interrupted>("stopped while searching");
}

}  // namespace firth
