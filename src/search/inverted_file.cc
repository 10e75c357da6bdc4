#include "search/inverted_file.h"

#include <atomic>
#include <cmath>
#include <numeric>

#include "base/workers.h"
#include "kernels/nearest.h"
#include "search/stratified_sample.h"

namespace firth {
namespace {

// More of either made searches of word vectors no faster.
constexpr std::size_t kLloydSteps = 5;
constexpr std::size_t kSampledKeysPerCell = 20;

std::vector<Id> sample_of_keys(std::span<const Id> ids, std::size_t size) {
  std::vector<Id> sample;
  for (const std::size_t index : stratified_sample(ids.size(), size)) sample.push_back(ids[index]);
  return sample;
}

}  // namespace

InvertedFile::InvertedFile(const KeyRows& keys, std::size_t cells, std::size_t threads)
    : keys_(keys), threads_(threads) {
  std::vector<Id> all;
  for (std::size_t i = 0; i < keys.among().count; ++i) {
    if (keys.is_trained(keys.among()[i])) all.push_back(keys.among()[i]);
  }
  if (all.empty()) return;
  cell_of_.resize(all.back() + std::size_t{1});
  const std::vector<Id> sample = sample_of_keys(all, kSampledKeysPerCell * cells);
  ProgressCounter progress(Progress::Stage::kIndexing, kLloydSteps * sample.size() + all.size());
  for (const Id seed : sample_of_keys(sample, cells)) members_.push_back({seed});
  find_centroids();
  for (std::size_t step = 0; step <= kLloydSteps; ++step) {
    assign(step < kLloydSteps ? sample : all, progress);
    find_centroids();
  }
  for (Id cell = 0; cell < members_.size(); ++cell) {
    for (const Id key : members_[cell]) cell_of_[key] = cell;
  }
}

// The centroid nearest to x has the highest x.c - |c|^2 / 2. That is its promise at a slack of 1,
// once the second term stands in place of the radius.
void InvertedFile::assign(std::span<const Id> ids, ProgressCounter& progress) {
  for (std::size_t cell = 0; cell < cells(); ++cell)
    centroids_[cell].back() = -squared_length(centroids_[cell].first(keys_.width())) / 2;
  std::vector<Id> nearest(ids.size());
  find_cells(
      ids.size(), 1,
      [&](std::size_t i, std::span<float> row) {
        if (i % kQueriesPerBlock == 0) progress.add(std::min(kQueriesPerBlock, ids.size() - i));
        keys_.load(ids[i], row);
        return Probe{.slack = 1};
      },
      [&](std::size_t i, Id cell) { nearest[i] = cell; });
  for (std::vector<Id>& cell : members_) cell.clear();
  for (std::size_t i = 0; i < ids.size(); ++i) members_[nearest[i]].push_back(ids[i]);
  std::erase_if(members_, [](const std::vector<Id>& cell) { return cell.empty(); });
}

// The radius is the members' root mean square distance from the centroid. It is never quite zero,
// so that slack can make up for rounding in a cell of equal vectors.
void InvertedFile::find_centroids() {
  constexpr double kLeastSquaredRadius = 1e-8;
  const std::size_t width = keys_.width();
  centroids_ = {round_up(cells(), kRowsPerScan), width + 1};
  std::atomic<std::size_t> next = 0;
  run_workers(std::min(threads_, cells()), [&](std::size_t, const std::stop_token& failed) {
    Matrix<float> rows(1, width);
    const std::span<float> row = rows[0];
    for (std::size_t cell = next++; cell < cells() && !failed.stop_requested(); cell = next++) {
      const auto size = static_cast<double>(members_[cell].size());
      std::vector<double> sums(width);
      double squares = 0;
      for (const Id key : members_[cell]) {
        keys_.load(key, row);
        for (std::size_t i = 0; i < width; ++i) sums[i] += row[i];
        squares += squared_length(row) / size;
      }
      const std::span<float> centroid = centroids_[cell];
      for (std::size_t i = 0; i < width; ++i) centroid[i] = static_cast<float>(sums[i] / size);
      centroid.back() = static_cast<float>(
          std::sqrt(std::max(squares - squared_length(centroid), kLeastSquaredRadius * squares)));
    }
  });
}

float InvertedFile::slack_needed(std::span<const float> query, Id cell, float score) const {
  const std::span<const float> centroid = centroids_[cell];
  return (score - std::transform_reduce(query.begin(), query.end(), centroid.begin(), 0.0F)) /
         centroid.back();
}

void InvertedFile::find_cells(
    std::size_t queries, std::size_t most,
    const std::function<Probe(std::size_t query, std::span<float> row)>& prepare,
    const std::function<void(std::size_t query, Id cell)>& visit) const {
  std::atomic<std::size_t> next = 0;
  const auto work = [&](std::size_t, const std::stop_token& failed) {
    Matrix<float> rows(kQueriesPerBlock, centroids_.width());
    std::vector<TopMatches> best(kQueriesPerBlock);
    std::vector<float> floors;
    const Candidate offer = [&](std::size_t q, std::size_t cell, float promise) {
      best[q].offer({static_cast<Id>(cell), promise}, most);
      floors[q] = best[q].floor;
    };
    for (std::size_t first = 0;
         (first = next.fetch_add(kQueriesPerBlock)) < queries && !failed.stop_requested();) {
      floors.resize(std::min(kQueriesPerBlock, queries - first));
      for (std::size_t q = 0; q < floors.size(); ++q) {
        rows[q].back() = 0;
        const Probe probe = prepare(first + q, rows[q].first(keys_.width()));
        rows[q].back() = probe.slack;
        floors[q] = best[q].floor = probe.floor;
        best[q].heap.clear();
      }
      scan_rows(rows, centroids_, cells(), floors, offer);
      for (std::size_t q = 0; q < floors.size(); ++q) {
        for (const Match& cell : best[q].heap) visit(first + q, cell.id);
      }
    }
  };
  if (cells() > 0) run_workers(std::min(threads_, divide_up(queries, kQueriesPerBlock)), work);
}

}  // namespace firth
