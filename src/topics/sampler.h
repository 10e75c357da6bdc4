// The state of LDA's Markov chain, a topic for each token and the counts of them, and its sweeps.
//
// With one shard the chain is exact. With more, the shards of a diagonal run side by side, each on
// its own copy of the topic totals, and their changes are summed before the next diagonal. Those
// totals are all that is ever stale, and the result does not depend on the threads' timing.
#pragma once

#include <cstdint>
#include <vector>

#include "model/topic_tables.h"
#include "store/count_table.h"
#include "topics/grid.h"
#include "topics/priors.h"

namespace firth {

struct SamplerShape {
  std::size_t topics;
  bool sparse;
  std::size_t shards;
};

// The faster sampler for the topics, and as many shards as the threads and the text can use.
SamplerShape choose_shape(std::size_t topics, std::uint64_t tokens, std::size_t threads);

class Sampler {
 public:
  // `earlier` holds counts that each word will bring from another model, or is empty. The text
  // must outlive the sampler. Exactly one of `start` and `restore` comes next.
  Sampler(const EncodedText& text, std::size_t vocabulary, SamplerShape shape,
          std::span<const std::uint64_t> earlier);

  // Topics start uniform. A word with `earlier` counts keeps them, and starts in their proportions.
  void start(std::uint64_t seed, const std::function<WordTopics(Id)>& earlier = {});
  void restore(const TopicTables& stored);

  void sweep(const Priors& priors, std::uint64_t seed, std::uint64_t number,
             const std::function<void()>& meanwhile = {});

  CountHistograms histograms() const;
  const Grid& grid() const { return grid_; }
  const std::vector<std::int64_t>& totals() const { return totals_; }

  // Calls `visit(topic, count)` for each nonzero count.
  template <class Visit>
  void for_each_topic_of_word(Id word, Visit visit) const {
    words_.for_each_nonzero(grid_.words().row[word], visit);
  }
  template <class Visit>
  void for_each_topic_of_document(std::size_t document, Visit visit) const {
    documents_.for_each_nonzero(grid_.documents().row[document], visit);
  }

 private:
  void add_to_word(Id word, Topic topic, std::int32_t count);
  void sample_shards(std::size_t first, std::size_t last, std::size_t diagonal,
                     const GibbsPriors& priors, std::uint64_t seed, std::uint64_t number);

  SamplerShape shape_;
  Grid grid_;
  CountTable words_;
  CountTable documents_;
  std::vector<std::int64_t> totals_;
  Matrix<std::int64_t> shard_totals_;
};

}  // namespace firth
