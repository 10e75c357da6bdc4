// An inverted file (IVF): the keys of a search, clustered into cells by k-means. It holds their
// numbers and the cells' centroids, and no copy of the vectors.
#pragma once

#include <functional>

#include "base/progress.h"
#include "search/key_rows.h"

namespace firth {

// A cell's *promise* for a query is an optimistic guess at its best score: the query's dot product
// with the centroid, plus the cell's radius times a `slack`.
class InvertedFile {
 public:
  // Cells that end up empty are dropped. The result does not depend on the threads.
  InvertedFile(const KeyRows& keys, std::size_t cells, std::size_t threads);

  std::size_t cells() const { return members_.size(); }
  std::span<const Id> members(std::size_t cell) const { return members_[cell]; }  // In order.
  Id cell_of(Id key) const { return cell_of_[key]; }

  // The slack at which the cell's promise is `score`.
  float slack_needed(std::span<const float> query, Id cell, float score) const;

  struct Probe {
    float slack;
    float floor = TopMatches().floor;
  };
  // The queries of a block are prepared and visited by one thread.
  static constexpr std::size_t kQueriesPerBlock = 512;
  // For each of the queries, `prepare` fills its row. `visit` then gets its `most` cells of highest
  // promise, among those whose promise exceeds the floor.
  void find_cells(std::size_t queries, std::size_t most,
                  const std::function<Probe(std::size_t query, std::span<float> row)>& prepare,
                  const std::function<void(std::size_t query, Id cell)>& visit) const;

 private:
  void assign(std::span<const Id> ids, ProgressCounter& progress);
  void find_centroids();

  const KeyRows& keys_;
  std::size_t threads_;
  std::vector<std::vector<Id>> members_;
  std::vector<Id> cell_of_;
  Matrix<float> centroids_;  // Each is followed by its radius, as one more column.
};

}  // namespace firth
