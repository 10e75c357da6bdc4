#include "search/exact_search.h"

#include <mutex>

#include "base/range.h"
#include "base/workers.h"
#include "kernels/nearest.h"

namespace firth {
namespace {

constexpr std::size_t kQuestionsPerPass = 1024;  // They stay in the second-level cache.

// The best of one thread's part of the keys, for each question.
std::vector<TopMatches> search_part(const KeyRows& keys, Range part,
                                    std::span<const Question> questions,
                                    const Matrix<float>& queries, std::size_t top,
                                    ProgressCounter& progress, const std::stop_token& failed) {
  std::vector<TopMatches> best(questions.size());
  std::vector<float> floors(questions.size(), TopMatches().floor);
  const Candidate offer = [&](std::size_t q, std::size_t row, float score) {
    const Id key = keys.among()[part.first + row];
    if (!keys.may_answer(questions[q], key)) return;
    best[q].offer({key, score}, top);
    floors[q] = best[q].floor;
  };
  Matrix<float> rows(kRowsPerScan, keys.width());
  for (; part.first < part.last && !failed.stop_requested(); part.first += kRowsPerScan) {
    const std::size_t count = std::min(kRowsPerScan, part.size());
    for (std::size_t row = 0; row < count; ++row)
      keys.load(keys.among()[part.first + row], rows[row]);
    scan_rows(queries, rows, count, floors, offer);
    progress.add(count * questions.size());
  }
  return best;
}

}  // namespace

Answers search_exactly(const KeyRows& keys, std::span<const Question> questions, std::size_t top,
                       std::size_t threads, ProgressCounter& progress) {
  Answers answers(questions.size());
  if (top == 0) return answers;
  threads = std::min(threads, divide_up(keys.among().count, 4096));
  for (std::size_t first = 0; first < questions.size(); first += kQuestionsPerPass) {
    const auto pass =
        questions.subspan(first, std::min(kQuestionsPerPass, questions.size() - first));
    const Matrix<float> queries = keys.queries(pass);
    std::mutex merging;
    run_workers(threads, [&](std::size_t worker, const std::stop_token& failed) {
      const auto found = search_part(keys, even_part(keys.among().count, worker, threads), pass,
                                     queries, top, progress, failed);
      const std::scoped_lock lock(merging);
      for (std::size_t q = 0; q < pass.size(); ++q) {
        std::vector<Match>& answer = answers[first + q];
        answer.insert(answer.end(), found[q].heap.begin(), found[q].heap.end());
        std::ranges::sort(answer, better);
        answer.resize(std::min(top, answer.size()));
        answer.shrink_to_fit();
      }
    });
  }
  return answers;
}

}  // namespace firth
