#include "search/neighbours.h"

#include <algorithm>
#include <cmath>
#include <mutex>

#include "base/progress.h"
#include "base/workers.h"
#include "kernels/nearest.h"
#include "model/vector_tables.h"

namespace firth {
namespace {

constexpr std::size_t kQuestionsPerPass = 1024;  // They stay in the second-level cache.

using Matches = std::vector<Match>;

Matrix<float> directions(const TensorView<float>& vectors, std::span<const Question> questions) {
  Matrix<float> result(questions.size(), vectors.width());
  Matrix<float> unit(1, vectors.width());
  for (std::size_t q = 0; q < questions.size(); ++q) {
    std::vector<float> sum = questions[q].offset;
    sum.resize(vectors.width());
    const auto add = [&](Id id, float sign) {
      copy_unit(vectors.row(id), unit[0]);
      for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += sign * unit[0][i];
    };
    for (const Id id : questions[q].plus) add(id, 1);
    for (const Id id : questions[q].minus) add(id, -1);
    copy_unit(sum, result[q]);
  }
  return result;
}

// A key's bias is one more column, which each query multiplies by 1.
Matrix<float> with_bias_column(std::size_t dim, std::span<const Question> questions) {
  Matrix<float> result(questions.size(), dim + 1);
  for (std::size_t q = 0; q < questions.size(); ++q) {
    std::ranges::copy(questions[q].offset, result[q].begin());
    result[q][dim] = 1;
  }
  return result;
}

bool names(const Question& question, Id id) {
  return std::ranges::count(question.plus, id) + std::ranges::count(question.minus, id) > 0 ||
         std::ranges::binary_search(question.unwanted, id);
}

// The best of the candidates [first, last) for each question, in no order.
std::vector<Matches> search_rows(const ModelFile& model, std::span<const float> biases,
                                 std::span<const Question> questions, const Matrix<float>& queries,
                                 std::size_t top, Among among, std::size_t first, std::size_t last,
                                 ProgressCounter& progress, const std::stop_token& failed) {
  const TensorView<float> vectors = vector_table(model);
  const auto trained = trained_flags(model).all();
  std::vector<Matches> heaps(questions.size());  // With the worst match on top.
  std::vector<float> floors(questions.size(), std::numeric_limits<float>::lowest());
  const Candidate offer = [&](std::size_t q, std::size_t row, float score) {
    const Id id = among[first + row];
    if (trained[id] == 0 || names(questions[q], id)) return;
    Matches& heap = heaps[q];
    if (heap.size() == top) {
      std::ranges::pop_heap(heap, better);
      heap.pop_back();
    }
    heap.push_back({id, score});
    std::ranges::push_heap(heap, better);
    if (heap.size() == top) floors[q] = heap.front().score;
  };

  Matrix<float> rows(kRowsPerScan, queries.width());
  for (; first < last && !failed.stop_requested(); first += kRowsPerScan) {
    const std::size_t count = std::min(kRowsPerScan, last - first);
    for (std::size_t row = 0; row < count; ++row) {
      const Id id = among[first + row];
      if (biases.empty()) {
        copy_unit(vectors.row(id), rows[row]);
      } else {
        *std::ranges::copy(vectors.row(id), rows[row].begin()).out = biases[id];
      }
    }
    scan_rows(queries, rows, count, floors, offer);
    progress.add(count * questions.size());
  }
  return heaps;
}

}  // namespace

void Question::add_unit(std::span<const float> vector, float sign) {
  Matrix<float> unit(1, vector.size());
  copy_unit(vector, unit[0]);
  offset.resize(vector.size());
  for (std::size_t i = 0; i < offset.size(); ++i) offset[i] += sign * unit[0][i];
}

std::vector<Matches> find_neighbours(const ModelFile& model, std::span<const Question> questions,
                                     std::size_t top, Among among, std::size_t threads) {
  return find_top_scores(model, {}, questions, top, among, threads);
}

// Without biases, the score is the cosine.
std::vector<Matches> find_top_scores(const ModelFile& model, std::span<const float> biases,
                                     std::span<const Question> questions, std::size_t top,
                                     Among among, std::size_t threads) {
  std::vector<Matches> answers(questions.size());
  if (top == 0) return answers;
  const std::size_t count = std::min(among.count, model.size());
  threads = std::min(threads, divide_up(count, 4096));
  ProgressCounter progress(Progress::Stage::kSearching, count * questions.size());
  for (std::size_t first = 0; first < questions.size(); first += kQuestionsPerPass) {
    const auto pass =
        questions.subspan(first, std::min(kQuestionsPerPass, questions.size() - first));
    const Matrix<float> queries = biases.empty()
                                      ? directions(vector_table(model), pass)
                                      : with_bias_column(vector_table(model).width(), pass);
    std::mutex merging;
    run_workers(threads, [&](std::size_t worker, const std::stop_token& failed) {
      const auto found =
          search_rows(model, biases, pass, queries, top, among, count * worker / threads,
                      count * (worker + 1) / threads, progress, failed);
      const std::scoped_lock lock(merging);
      for (std::size_t q = 0; q < pass.size(); ++q) {
        Matches& answer = answers[first + q];
        answer.insert(answer.end(), found[q].begin(), found[q].end());
        std::ranges::sort(answer, better);
        answer.resize(std::min(top, answer.size()));
        answer.shrink_to_fit();
      }
    });
  }
  return answers;
}

double cosine(std::span<const float> a, std::span<const float> b) {
  double dot = 0;
  double squares_a = 0;
  double squares_b = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    dot += double{a[i]} * b[i];
    squares_a += double{a[i]} * a[i];
    squares_b += double{b[i]} * b[i];
  }
  return dot == 0 ? 0 : dot / std::sqrt(squares_a * squares_b);
}

}  // namespace firth
