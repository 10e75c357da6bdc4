#include "topics/sample_start.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>

#include "topics/sampler.h"

namespace firth {
namespace {

constexpr double kSampleGrowth = 4;
constexpr std::uint64_t kSmallSampleSweeps = 60;
constexpr std::uint64_t kLargeSampleSweeps = 24;
constexpr std::uint64_t kSmoothedSweeps = 8;
constexpr double kMostSmoothedBeta = 0.1;
constexpr double kBetaShareInTotals = 0.3;

// A sample needs the larger of a number in all and a number for each topic.
struct SampleSize {
  double in_all;
  double per_topic;

  double for_topics(std::size_t topics) const {
    return std::max(in_all, per_topic * static_cast<double>(topics));
  }
};

// Smaller samples leave some topics nearly empty, and the rest less coherent.
constexpr SampleSize kLeastSampleTokens = {65'536, 500};
constexpr SampleSize kLeastSampleDocuments = {256, 4};
// The start cannot be paused for a checkpoint, so its time must not grow with the text.
constexpr SampleSize kEnoughSampleTokens = {4e6, 8'000};

// Some of each rank's documents.
struct DocumentSample {
  EncodedText text;
  std::uint64_t documents;  // On all ranks.
};

DocumentSample draw_documents(const EncodedText& text, double share, Random random,
                              const Path& scratch, const Communicator& comm) {
  File file = File::scratch(scratch);
  std::vector<Id> ids;
  std::uint64_t size = 0;
  std::uint64_t documents = 0;
  const auto flush = [&] {
    file.write(bytes_of(std::span(ids)));
    size += ids.size();
    ids.clear();
  };
  for_each_document(text, [&](std::size_t, std::span<const Id> words) {
    if (random.fine_uniform() >= share || words.empty()) return;
    ++documents;
    ids.insert(ids.end(), words.begin(), words.end());
    ids.push_back(kEndOfRecord);
    if (ids.size() >= 1 << 16) flush();
  });
  flush();
  const std::uint64_t first = comm.exclusive_scan(size);
  return {{std::move(file), first, comm.all_reduce_sum(size), {first, first + size}},
          comm.all_reduce_sum(documents)};
}

// The seeds weigh as much against a sample as against the whole text.
SeedPrior seeds_of_sample(std::span<const Seed> seeds, std::size_t topics, double share) {
  std::vector<Seed> scaled(seeds.begin(), seeds.end());
  for (Seed& seed : scaled)
    seed.weight = static_cast<std::uint32_t>(std::ceil(share * seed.weight));
  return {scaled, topics};
}

// The topics of each word's tokens in a fitted sample, on all ranks, from which a draw takes
// constant time.
class FittedTokens {
 public:
  FittedTokens(const Chain& chain, const SeedPrior& seeds, const Communicator& comm)
      : topic_count_(chain.totals().size()) {
    std::vector<std::uint64_t> tokens;
    std::vector<Topic> topics;
    for (auto word = static_cast<Id>(chain.own_words().first); word < chain.own_words().last;
         ++word) {
      const std::size_t before = topics.size();
      chain.for_each_topic_of_word(word, [&](Topic topic, std::int32_t count) {
        topics.insert(topics.end(), count - seeds.pseudo_count(word, topic), topic);
      });
      tokens.push_back(topics.size() - before);
    }
    for (std::size_t rank = 0; rank < comm.size(); ++rank) {
      const std::string message = comm.broadcast(
          rank == comm.rank() ? Writer().list(tokens).list(topics).take() : "", rank);
      Reader theirs(message);
      for (const std::uint64_t count : theirs.list<std::uint64_t>())
        offsets_.push_back(offsets_.back() + count);
      const std::span<const Topic> their_topics = theirs.list<Topic>();
      topics_.insert(topics_.end(), their_topics.begin(), their_topics.end());
    }
  }

  // A word that the sample lacks follows an earlier token of its document.
  void draw(std::span<const Id> words, std::span<Topic> topics, Random random) const {
    for (std::size_t i = 0; i < words.size(); ++i) {
      const std::uint64_t first = offsets_[words[i]];
      if (const std::uint64_t tokens = offsets_[words[i] + 1] - first; tokens > 0) {
        topics[i] = topics_[first + random.below(tokens)];
      } else {
        topics[i] =
            i > 0 ? topics[random.below(i)] : static_cast<Topic>(random.below(topic_count_));
      }
    }
  }

 private:
  std::size_t topic_count_;
  std::vector<std::uint64_t> offsets_ = {0};
  std::vector<Topic> topics_;
};

}  // namespace

SampleStart::SampleStart(const Corpus& corpus, std::size_t topics)
    : corpus_(corpus), topics_(topics) {
  const auto tokens = static_cast<double>(corpus.tokens());
  const auto documents = static_cast<double>(corpus.records);
  const double least = std::max(kLeastSampleTokens.for_topics(topics) / tokens,
                                kLeastSampleDocuments.for_topics(topics) / documents);
  if (least > 1 / kSampleGrowth) return;
  const double large =
      std::clamp(kEnoughSampleTokens.for_topics(topics) / tokens, least, 1 / kSampleGrowth);
  if (large / kSampleGrowth >= least)
    stages_.push_back({large / kSampleGrowth, kSmallSampleSweeps});
  stages_.push_back({large, kLargeSampleSweeps});
}

AssignTopics SampleStart::fit(const Priors& priors, std::span<const Seed> seeds, std::uint64_t seed,
                              bool repeatable, const Resources& resources,
                              const std::function<void()>& after_sweep) const {
  const Communicator comm(resources.group);
  AssignTopics assign;
  for (std::size_t stage = 0; stage < stages_.size(); ++stage) {
    const auto [share, sweeps] = stages_[stage];
    const std::uint64_t own_seed = Random(seed, Stream::kInitialTopics, stage).next();
    // Every stage draws the same numbers, so a sample includes the one before.
    const DocumentSample sample = draw_documents(
        corpus_.text, share, Random(seed, Stream::kSample, comm.rank()), resources.scratch, comm);
    SeedPrior own_seeds = seeds_of_sample(seeds, topics_, share);
    std::vector<std::uint64_t> pseudo_counts;
    own_seeds.add_to_sums(pseudo_counts, corpus_.vocabulary.size());
    Sampler sampler(sample.text, corpus_.frequencies,
                    choose_shape(topics_, sample.text, sample.documents, resources.threads,
                                 comm.size(), repeatable),
                    pseudo_counts, resources.group);
    if (assign) {
      sampler.start_with(assign, own_seeds);
    } else {
      own_seeds.find_in(sample.text);
      sampler.start(own_seed, {}, own_seeds);
    }
    const Priors own_priors = smoothed(priors, share);
    for (std::uint64_t sweep = 0; sweep < sweeps; ++sweep) {
      sampler.sweep(own_priors, own_seed, sweep);
      after_sweep();
    }
    sampler.merge();
    assign = [fitted = std::make_shared<FittedTokens>(sampler, own_seeds, comm),
              draws = Random(own_seed, Stream::kSample).next(), rank = comm.rank()](
                 std::size_t document, std::span<const Id> words, std::span<Topic> topics) {
      fitted->draw(words, topics, Random(draws, Stream::kInitialTopics, rank, document));
    };
  }
  return assign;
}

Priors SampleStart::for_sweep(const Priors& priors, std::uint64_t sweep,
                              std::uint64_t sweeps) const {
  return applies() && sweep < std::min(kSmoothedSweeps, sweeps / 4) ? smoothed(priors, 1) : priors;
}

// Summed over the words, the smoothed beta is at most a mean topic's tokens.
Priors SampleStart::smoothed(Priors priors, double share) const {
  const double per_cell = share * static_cast<double>(corpus_.tokens()) /
                          static_cast<double>(topics_ * corpus_.vocabulary.size());
  const double in_words = std::max(priors.beta, std::min(per_cell, kMostSmoothedBeta));
  priors.beta *= kBetaShareInTotals;
  priors.smoothing = in_words - priors.beta;
  return priors;
}

}  // namespace firth
