// LDA's chain on the host's cores.
//
// With one shard the chain is exact. With more, the shards of a diagonal run side by side, each on
// its own copy of the topic totals, and their changes are summed before the next diagonal. Those
// totals are all that is ever stale, and the result does not depend on the threads' timing.
//
// On a cluster each rank has its own documents. The words are partitioned into up to eight groups,
// and in each phase of a sweep a rank samples the tokens of one. Meanwhile another thread pushes
// the changes to the last group's counts, and pulls the next group's. Up to four ranks stay two
// groups apart, so each sees all the changes that the others have made to the words that it
// samples.
#pragma once

#include <atomic>
#include <cstdint>
#include <future>
#include <optional>
#include <vector>

#include "topics/chain.h"
#include "topics/distributed_counts.h"
#include "topics/grid.h"

namespace firth {

struct SamplerShape {
  std::size_t topics;
  bool sparse;
  std::size_t shards;
  // Results do not depend on the rest.
  std::size_t threads = shards;
  bool short_documents = false;  // The dense sampler too then lists only their nonzero counts.

  RowLayout document_layout() const {
    return sparse || short_documents ? RowLayout::kUnpadded : RowLayout::kDense;
  }
};

// The faster sampler for the topics, and as many shards as the threads and the text can use. When
// `repeatable`, the shards do not depend on the threads.
SamplerShape choose_shape(std::size_t topics, const EncodedText& text, std::uint64_t documents,
                          std::size_t threads, std::size_t ranks, bool repeatable);

class Sampler final : public Chain {
 public:
  // `frequencies` are about those of the words on all ranks. `earlier` holds counts that each word
  // will bring from another model, or is empty. The text must outlive the sampler.
  Sampler(const EncodedText& text, std::span<const std::uint64_t> frequencies, SamplerShape shape,
          std::span<const std::uint64_t> earlier, const Group& group = Group());

  void sweep(const Priors& priors, std::uint64_t seed, std::uint64_t number, bool exchange = true,
             const std::function<void()>& meanwhile = {}) override;
  void merge() override;

  CountHistograms histograms() const override;
  const std::vector<std::int64_t>& totals() const override { return totals_; }
  const std::vector<std::uint64_t>& lengths() const override { return grid_.document_lengths(); }
  Range own_words() const override { return homes_ ? homes_->own() : Chain::own_words(); }
  void for_each_topic_of_word(
      Id word, const std::function<void(Topic, std::int32_t)>& visit) const override {
    visit_word(word, visit);
  }
  void count_document(std::size_t document, std::vector<TopicCount>& counts) const override;
  void stream_topics(const Sink& sink) const override;
  Traffic traffic() const override { return traffic_; }

 private:
  struct Draws {
    std::uint64_t seed;
    std::uint64_t sweep;
  };
  template <class Visit>
  void visit_word(Id word, const Visit& visit) const {
    homes_ ? homes_->for_each_nonzero(word, visit)
           : words_[0]->for_each_nonzero(grid_.words().row[word], visit);
  }

  void begin(const InitialState& state) override;
  void load_words(const std::function<WordTopics(Id)>& row_of);
  void assign_topics(const AssignTopics& assign);
  void count_words(std::size_t phase);
  void collect_changes();
  CountTable& words_of(std::size_t phase);
  // On another thread, pushes the changes of one phase, and then pulls the counts of another.
  void start_exchange(std::optional<std::size_t> to_push, std::optional<std::size_t> to_pull);
  void finish_exchange();
  void sample_phase(std::size_t phase, const GibbsPriors& priors, Draws draws,
                    const std::function<void()>& meanwhile);
  void sample_shard(std::size_t phase, std::size_t shard, std::size_t diagonal,
                    const GibbsPriors& priors, Draws draws, std::span<std::int64_t> totals,
                    const std::stop_token& failed);

  SamplerShape shape_;
  mutable ThreadPool threads_;
  Grid grid_;
  std::optional<DistributedCounts> homes_;        // On a cluster.
  std::vector<std::optional<CountTable>> words_;  // For each phase, while they are pulled.
  CountTable documents_;
  std::vector<std::int64_t> totals_;
  Matrix<std::int64_t> changes_;  // To the totals, for each thread. Zeros between jobs.

  // On a cluster.
  std::vector<std::size_t> changed_phases_;  // Those whose counts are still to be pushed.
  std::vector<std::int64_t>
      shared_totals_;  // The part of the totals that is no news to the others.
  CountTable spare_;   // Zeros, whose memory the next pull uses.
  Traffic traffic_;
  std::atomic<bool> waiting_ = true;  // Nothing is being sampled, so the exchange may spin.
  std::vector<std::int64_t> changes_of_others_;  // To the totals, from the last exchange.
  std::future<void> exchange_;
  BackgroundThread exchanger_;  // Last, so that its exchange ends before the rest is destroyed.
};

}  // namespace firth
