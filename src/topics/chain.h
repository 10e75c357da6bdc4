// The state of LDA's Markov chain, a topic for each token and the counts of them, and its sweeps.
#pragma once

#include <functional>
#include <span>
#include <stdexcept>
#include <vector>

#include "base/range.h"
#include "cluster/communicator.h"
#include "io/encoded_text.h"
#include "kernels/gibbs.h"
#include "model/topic_tables.h"
#include "topics/priors.h"
#include "topics/seed_prior.h"

namespace firth {

// Calls `visit(document, words)` for each of the rank's records, in order.
void for_each_document(const EncodedText& text,
                       const std::function<void(std::size_t, std::span<const Id>)>& visit);

// The tokens of each record.
std::vector<std::uint64_t> document_lengths(const EncodedText& text);

struct TopicCount {
  Topic topic;
  std::int32_t count;
};

// Gives each word of one of the rank's documents a topic. Threads may call it together.
using AssignTopics =
    std::function<void(std::size_t document, std::span<const Id> words, std::span<Topic> topics)>;

// On a cluster, all ranks make each call together, but for those that only read a row. Exactly one
// of `start`, `start_with` and `restore` comes first.
class Chain {
 public:
  Chain(std::size_t topics, std::size_t vocabulary, const Group& group)
      : topics_(topics), vocabulary_(vocabulary), comm_(group) {}
  Chain(const Chain&) = delete;
  Chain& operator=(const Chain&) = delete;
  virtual ~Chain() = default;

  // Topics start uniform. A word with `earlier` counts keeps them, and starts in their proportions.
  // The words' counts include the `seeds`' pseudo-counts from then on.
  void start(std::uint64_t seed, const std::function<WordTopics(Id)>& earlier = {},
             const SeedPrior& seeds = {});
  void start_with(const AssignTopics& assign, const SeedPrior& seeds = {});
  void restore(const TopicTables& stored, const SeedPrior& seeds = {});

  // Some of a sweep's changes reach other ranks only in the next, or at `merge`. Without
  // `exchange`, a rank keeps all the counts that it pulls, and its changes, until `merge`.
  virtual void sweep(const Priors& priors, std::uint64_t seed, std::uint64_t number, bool exchange,
                     const std::function<void()>& meanwhile) = 0;
  virtual void merge() {}

  // The rest needs merged counts.
  virtual CountHistograms histograms() const = 0;  // Whole on the root.
  virtual const std::vector<std::int64_t>& totals() const = 0;
  virtual const std::vector<std::uint64_t>& lengths() const = 0;  // Of the rank's documents.
  virtual Range own_words() const { return {0, vocabulary_}; }
  // For each nonzero count of one of the rank's own words.
  virtual void for_each_topic_of_word(
      Id word, const std::function<void(Topic, std::int32_t)>& visit) const = 0;
  // Appends the nonzero counts of one of the rank's documents. Threads may call it together.
  virtual void count_document(std::size_t /*document*/, std::vector<TopicCount>& /*counts*/) const {
    throw std::logic_error("only the cores fit covariates");
  }
  // The topics of the rank's tokens, in the input's order.
  virtual void stream_topics(const Sink& sink) const = 0;
  virtual Traffic traffic() const { return {}; }

 protected:
  struct InitialState {
    std::function<WordTopics(Id)> counts_of;
    AssignTopics assign;
    bool counted;  // Whether the words' counts include those topics already.
  };

  virtual void begin(const InitialState& state) = 0;

  std::size_t topics() const { return topics_; }
  std::size_t vocabulary() const { return vocabulary_; }
  const Communicator& comm() const { return comm_; }

 private:
  std::size_t topics_;
  std::size_t vocabulary_;
  Communicator comm_;
};

}  // namespace firth
