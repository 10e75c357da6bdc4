// Answers many questions in batches: exactly or, where that is allowed and faster, approximately.
#pragma once

#include "search/inverted_file.h"
#include "search/search.h"

namespace firth {

class Searcher {
 public:
  // `biases` are as for `KeyRows`. `questions` is how many there will be in all, which decides
  // whether an index is worth making, and is the length of the progress.
  Searcher(const ModelFile& model, std::span<const float> biases, const SearchRules& rules,
           std::size_t questions);
  Searcher(const Searcher&) = delete;
  Searcher& operator=(const Searcher&) = delete;
  ~Searcher() = default;

  // How many questions to pass to `find` at once.
  std::size_t batch() const { return batch_; }

  // After the last question of an approximate search, it tells the monitor the recall.
  Answers find(std::span<const Question> questions);

 private:
  std::optional<InvertedFile> make_index() const;
  void report_recall() const;

  SearchRules rules_;
  KeyRows keys_;
  std::size_t questions_;
  std::size_t batch_;
  std::optional<InvertedFile> index_;
  ProgressCounter progress_;
  std::size_t answered_ = 0;
  double sum_of_recalls_ = 0;
};

}  // namespace firth
