#include "search/approximate_search.h"

#include <bit>
#include <cmath>
#include <mutex>
#include <numeric>

#include "base/workers.h"
#include "kernels/nearest.h"
#include "search/exact_search.h"
#include "search/stratified_sample.h"

namespace firth {
namespace {

// Which questions go to which cell, as a row of bits for each cell. Threads may add questions of
// different blocks of `InvertedFile::find_cells` at the same time.
class CellVisits {
 public:
  CellVisits(std::size_t cells, std::size_t questions) : bits_(cells, divide_up(questions, 64)) {
    static_assert(InvertedFile::kQueriesPerBlock % 64 == 0);
  }

  void add(std::size_t question, Id cell) { bits_[cell][question / 64] |= bit(question); }
  bool has(std::size_t question, Id cell) const {
    return (bits_[cell][question / 64] & bit(question)) != 0;
  }

  std::vector<std::size_t> questions_of(std::size_t cell) const {
    std::vector<std::size_t> questions;
    for (std::size_t at = 0; at < bits_.width(); ++at) {
      for (std::uint64_t word = bits_[cell][at]; word != 0; word &= word - 1)
        questions.push_back(64 * at + std::countr_zero(word));
    }
    return questions;
  }

  // The dot products that scanning the cells takes.
  double cost(const InvertedFile& index) const {
    std::uint64_t scores = 0;
    for (std::size_t cell = 0; cell < index.cells(); ++cell) {
      for (const std::uint64_t word : bits_[cell])
        scores += std::popcount(word) * round_up(index.members(cell).size(), kRowsPerScan);
    }
    return static_cast<double>(scores);
  }

 private:
  static std::uint64_t bit(std::size_t question) { return std::uint64_t{1} << question % 64; }

  Matrix<std::uint64_t> bits_;
};

// One exact answer of a sampled question.
struct SampledAnswer {
  float slack;  // The least that finds it, for a query of length one.
  std::size_t question;
  double share;  // Of that question's answers.
};

struct SlackChoice {
  float slack;
  double recall;
};

// Takes in answers by rising slack until the sample's mean recall is above the target by three
// standard errors, so that the whole batch is all but sure to reach it.
SlackChoice least_slack(std::vector<SampledAnswer> answers, std::size_t questions, double target) {
  constexpr double kStandardErrors = 3;
  std::ranges::stable_sort(answers, {}, &SampledAnswer::slack);
  const auto count = static_cast<double>(questions);
  std::vector<double> missed(questions);
  for (const SampledAnswer& answer : answers) missed[answer.question] += answer.share;
  double sum = std::reduce(missed.begin(), missed.end());
  double squares = std::transform_reduce(missed.begin(), missed.end(), missed.begin(), 0.0);
  float slack = 0;
  for (const SampledAnswer& answer : answers) {
    const double variance = std::max(0.0, squares / count - sum / count * sum / count);
    if (answer.slack > slack &&
        1 - sum / count - kStandardErrors * std::sqrt(variance / count) >= target)
      break;
    slack = std::max(slack, answer.slack);
    squares -= answer.share * (2 * missed[answer.question] - answer.share);
    missed[answer.question] -= answer.share;
    sum -= answer.share;
  }
  return {slack, std::min(0.999, 1 - sum / count)};  // A sample cannot show that none is missed.
}

class BatchSearch {
 public:
  BatchSearch(const KeyRows& keys, const InvertedFile& index, std::span<const Question> questions,
              std::size_t top, std::size_t threads)
      : keys_(keys),
        index_(index),
        questions_(questions),
        queries_(keys.queries(questions)),
        top_(top),
        threads_(threads),
        best_(questions.size()),
        scanned_(index.cells(), questions.size()) {}

  // Enough cells to hold the answers several times over. A cell's best score lies about two
  // standard deviations above its centroid's, and its radius is spread over all the dimensions.
  void scan_first_cells() {
    const std::size_t cells = 3 + divide_up(4 * top_ * index_.cells(), keys_.among().count);
    scanned_ = choose_cells(cells, 2 / std::sqrt(static_cast<float>(keys_.width())));
    scan(scanned_, [](std::size_t) {});
  }

  SlackChoice calibrate(double recall, ProgressCounter& progress) const {
    const std::vector<std::size_t> sample =
        stratified_sample(questions_.size(), recall_sample_size(recall));
    std::vector<Question> asked;
    asked.reserve(sample.size());
    for (const std::size_t q : sample) asked.push_back(questions_[q]);
    const Answers exact = search_exactly(keys_, asked, top_, threads_, progress);
    std::vector<SampledAnswer> answers;
    for (std::size_t i = 0; i < sample.size(); ++i) {
      for (const Match& match : exact[i])
        answers.push_back({slack_to_find(sample[i], match), i, 1.0 / std::ssize(exact[i])});
    }
    return least_slack(std::move(answers), sample.size(), recall);
  }

  // At most so many cells for each question, which it has not scanned, and which promise to beat
  // the matches that it has.
  CellVisits choose_cells(std::size_t most, float slack) const {
    CellVisits visits(index_.cells(), questions_.size());
    index_.find_cells(
        questions_.size(), most,
        [&](std::size_t q, std::span<float> row) {
          std::ranges::copy(queries_[q], row.begin());
          return InvertedFile::Probe{slack * length_of(q), best_[q].floor};
        },
        [&](std::size_t q, Id cell) {
          if (!scanned_.has(q, cell)) visits.add(q, cell);
        });
    return visits;
  }

  // A thread takes a cell at a time, so a key's row is loaded once for all the questions that
  // visit it. `count` hears of the dot products as they are made.
  void scan(const CellVisits& visits, const std::function<void(std::size_t scores)>& count) {
    constexpr std::size_t kKeysAtOnce = 20 * kRowsPerScan;
    constexpr std::size_t kVisitorsAtOnce = 256;
    std::atomic<std::size_t> next = 0;
    const auto work = [&](std::size_t, const std::stop_token& failed) {
      Matrix<float> rows(kKeysAtOnce, keys_.width());
      Matrix<float> queries(kVisitorsAtOnce, keys_.width());
      for (std::size_t cell = next++; cell < index_.cells(); cell = next++) {
        const std::vector<std::size_t> visitors = visits.questions_of(cell);
        for (auto rest = index_.members(cell); !rest.empty() && !visitors.empty();) {
          const auto members = take_first(rest, kKeysAtOnce);
          load_rows(members, rows);
          for (auto waiting = std::span(visitors); !waiting.empty();) {
            if (failed.stop_requested()) return;
            const auto some = take_first(waiting, kVisitorsAtOnce);
            scan_block(members, rows, some, queries);
            count(some.size() * round_up(members.size(), kRowsPerScan));
          }
        }
      }
    };
    run_workers(std::min(threads_, index_.cells()), work);
  }

  Answers take_answers() {
    Answers answers;
    answers.reserve(best_.size());
    for (TopMatches& best : best_) answers.push_back(best.take_sorted());
    return answers;
  }

 private:
  template <class T>
  static std::span<T> take_first(std::span<T>& rest, std::size_t most) {
    const std::span<T> first = rest.first(std::min(most, rest.size()));
    rest = rest.subspan(first.size());
    return first;
  }

  float length_of(std::size_t q) const {
    const std::span<const float> query = queries_[q];
    return std::sqrt(squared_length(query));
  }

  // An answer that only ties with the floor is no better than one that the question has.
  float slack_to_find(std::size_t q, Match answer) const {
    const Id cell = index_.cell_of(answer.id);
    if (scanned_.has(q, cell) || answer.score <= best_[q].floor) return 0;
    const float slack = index_.slack_needed(queries_[q], cell, best_[q].floor) / length_of(q);
    return std::isnan(slack) ? std::numeric_limits<float>::infinity() : slack;
  }

  void load_rows(std::span<const Id> members, Matrix<float>& rows) const {
    for (std::size_t i = 0; i < members.size(); ++i) {
      if (i + kRowsAhead < members.size()) keys_.prefetch(members[i + kRowsAhead]);
      keys_.load(members[i], rows[i]);
    }
  }

  // The kernel passes on only scores above a floor. Cells come in any order, so a tie must pass too
  // until one has lost: the members after it have higher ids, and would lose as well.
  void scan_block(std::span<const Id> members, const Matrix<float>& rows,
                  std::span<const std::size_t> visitors, Matrix<float>& queries) {
    const auto floor_for = [&](std::size_t q, Id next) {
      const bool tie_loses = best_[q].heap.size() < top_ || best_[q].heap.front().id <= next;
      return tie_loses ? best_[q].floor : std::nextafter(best_[q].floor, TopMatches().floor);
    };
    std::vector<float> floors(visitors.size());
    for (std::size_t i = 0; i < visitors.size(); ++i) {
      if (i + kRowsAhead < visitors.size())
        prefetch_bytes(queries_[visitors[i + kRowsAhead]].data(), keys_.width() * sizeof(float));
      std::ranges::copy(queries_[visitors[i]], queries[i].begin());
      const std::scoped_lock lock(lock_of(visitors[i]));
      floors[i] = floor_for(visitors[i], members[0]);
    }
    scan_rows(queries, rows, members.size(), floors,
              [&](std::size_t i, std::size_t row, float score) {
                const std::size_t q = visitors[i];
                if (!keys_.may_answer(questions_[q], members[row])) return;
                const std::scoped_lock lock(lock_of(q));
                best_[q].offer({members[row], score}, top_);
                floors[i] = floor_for(q, members[row]);
              });
  }

  std::mutex& lock_of(std::size_t q) { return locks_[q % locks_.size()]; }

  const KeyRows& keys_;
  const InvertedFile& index_;
  std::span<const Question> questions_;
  Matrix<float> queries_;
  std::size_t top_;
  std::size_t threads_;
  std::vector<TopMatches> best_;
  std::vector<std::mutex> locks_ = std::vector<std::mutex>(4096);  // Of `best_`.
  CellVisits scanned_;
};

}  // namespace

// So that it expects to miss twenty answers, even if each question has only one.
std::size_t recall_sample_size(double recall) {
  return static_cast<std::size_t>(std::clamp(std::round(20 / (1 - recall)), 400.0, 1e9));
}

ApproximateAnswers search_approximately(const KeyRows& keys, const InvertedFile& index,
                                        std::span<const Question> questions, std::size_t top,
                                        double recall, std::size_t threads,
                                        ProgressCounter& progress) {
  constexpr double kMostShareScanned = 0.75;  // Beyond it, exact search is as fast.
  BatchSearch search(keys, index, questions, top, threads);
  search.scan_first_cells();
  ProgressCounter of_sample(Progress::Stage::kSearching, 0);
  const SlackChoice calibration = search.calibrate(recall, of_sample);
  const CellVisits visits = search.choose_cells(index.cells(), calibration.slack);
  const double share =
      visits.cost(index) / static_cast<double>(questions.size() * keys.among().count);
  if (share > kMostShareScanned || std::isinf(calibration.slack))
    return {search_exactly(keys, questions, top, threads, progress), 1};
  search.scan(visits, [&](std::size_t scores) {
    progress.add(static_cast<std::uint64_t>(static_cast<double>(scores) / share));
  });
  return {search.take_answers(), calibration.recall};
}

}  // namespace firth
