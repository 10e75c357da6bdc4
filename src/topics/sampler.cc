#include "topics/sampler.h"

#include <cmath>
#include <limits>

#include "base/fail.h"
#include "base/workers.h"

namespace firth {
namespace {

constexpr std::size_t kMostDenseTopics = 144;  // Where the two were measured to be level.
constexpr double kLeastBlockTokens = 8192;     // Below this, waiting for each other costs the most.

std::size_t shards_per_thread(bool sparse) { return sparse ? 1 : kDenseBlocksAtOnce; }

std::vector<std::uint64_t> row_sums(const Deal& deal, std::span<const std::uint64_t> earlier) {
  constexpr std::uint64_t kMost = std::numeric_limits<std::int32_t>::max() - 1;
  std::vector<std::uint64_t> sums(deal.row.size());
  for (std::size_t item = 0; item < sums.size(); ++item) {
    const std::uint64_t sum = deal.tokens[item] + (earlier.empty() ? 0 : earlier[item]);
    if (sum > kMost)
      fail<DataError>("a topic model takes at most {} tokens of one word or document", kMost);
    sums[deal.row[item]] = sum;
  }
  return sums;
}

}  // namespace

SamplerShape choose_shape(std::size_t topics, std::uint64_t tokens, std::size_t threads) {
  const bool sparse = topics > kMostDenseTopics;
  const auto most =
      static_cast<std::size_t>(std::sqrt(static_cast<double>(tokens) / kLeastBlockTokens));
  return {topics, sparse, std::clamp<std::size_t>(most, 1, threads * shards_per_thread(sparse))};
}

Sampler::Sampler(const EncodedText& text, std::size_t vocabulary, SamplerShape shape,
                 std::span<const std::uint64_t> earlier)
    : shape_(shape),
      grid_(text, vocabulary, shape.shards),
      words_(row_sums(grid_.words(), earlier), shape.topics, shape.sparse),
      documents_(row_sums(grid_.documents(), {}), shape.topics, shape.sparse),
      totals_(shape.topics),
      shard_totals_(shape.shards, shape.topics + kCacheLine) {}

void Sampler::add_to_word(Id word, Topic topic, std::int32_t count) {
  words_.push(grid_.words().row[word], topic, count);
  totals_[topic] += count;
}

void Sampler::start(std::uint64_t seed, const std::function<WordTopics(Id)>& earlier) {
  std::vector<WordTopics> before(grid_.words().row.size());
  std::vector<std::uint64_t> sums(before.size());
  for (Id word = 0; earlier && word < before.size(); ++word) {
    before[word] = earlier(word);
    for (std::size_t i = 0; i < before[word].topics.size(); ++i) {
      add_to_word(word, before[word].topics[i], static_cast<std::int32_t>(before[word].counts[i]));
      sums[word] += before[word].counts[i];
    }
  }
  Random random(seed, Stream::kInitialTopics);
  grid_.for_each_token([&](std::size_t document, Id word, Topic& topic) {
    if (sums[word] == 0) {
      topic = static_cast<Topic>(random.below(shape_.topics));
    } else {
      std::size_t i = 0;
      for (std::uint64_t point = random.below(sums[word]); point >= before[word].counts[i];)
        point -= before[word].counts[i++];
      topic = before[word].topics[i];
    }
    add_to_word(word, topic, 1);
    documents_.push(grid_.documents().row[document], topic, 1);
  });
}

void Sampler::restore(const TopicTables& stored) {
  // In their stored order, on which the sparse sampler's draws depend.
  for (Id word = 0; word < grid_.words().row.size(); ++word) {
    const WordTopics row = stored.word(word);
    for (std::size_t i = 0; i < row.topics.size(); ++i)
      add_to_word(word, row.topics[i], static_cast<std::int32_t>(row.counts[i]));
  }
  const std::span<const Topic> assignments = stored.assignments();
  std::size_t token = 0;
  grid_.for_each_token([&](std::size_t document, Id, Topic& topic) {
    if (token == assignments.size()) stored.file().fail_damaged("it has too few assignments");
    topic = assignments[token++];
    documents_.push(grid_.documents().row[document], topic, 1);
  });
}

void Sampler::sweep(const Priors& priors, std::uint64_t seed, std::uint64_t number,
                    const std::function<void()>& meanwhile) {
  const GibbsPriors gibbs{priors.alpha, priors.beta,
                          priors.beta * static_cast<double>(grid_.words().row.size())};
  const std::size_t each = shards_per_thread(shape_.sparse);
  const std::size_t workers = divide_up(shape_.shards, each);
  Barrier diagonal_done(workers, [this] {
    for (std::size_t k = 0; k < totals_.size(); ++k) {
      const std::int64_t before = totals_[k];
      for (std::size_t shard = 0; shard < shape_.shards; ++shard)
        totals_[k] += shard_totals_[shard][k] - before;
    }
  });
  const auto work = [&](std::size_t worker, const std::stop_token& failed) {
    for (std::size_t diagonal = 0; diagonal < shape_.shards; ++diagonal) {
      sample_shards(worker * each, std::min(shape_.shards, (worker + 1) * each), diagonal, gibbs,
                    seed, number);
      if (!diagonal_done.wait(failed)) return;
    }
  };
  run_workers(workers, work, [&] {
    if (meanwhile) meanwhile();
    return true;
  });
}

void Sampler::sample_shards(std::size_t first, std::size_t last, std::size_t diagonal,
                            const GibbsPriors& priors, std::uint64_t seed, std::uint64_t number) {
  std::vector<GibbsBlock<DenseRows>> dense;
  for (std::size_t shard = first; shard < last; ++shard) {
    Grid::Block& block = grid_.block(shard, (shard + diagonal) % shape_.shards);
    const std::span<std::int64_t> totals = shard_totals_[shard].first(totals_.size());
    std::ranges::copy(totals_, totals.begin());
    const Random random(seed, Stream::kBlock, number, shard * shape_.shards + diagonal);
    if (shape_.sparse) {
      const SparseLease words = words_.lease_sparse(block.words);
      const SparseLease documents = documents_.lease_sparse(block.documents);
      sample_sparse({words.rows, documents.rows, words.slots, block.topics, documents.slots,
                     block.lengths, totals, random},
                    priors);
    } else {
      const Lease words = words_.lease_dense(block.words);
      const Lease documents = documents_.lease_dense(block.documents);
      dense.push_back({{words.base, words.stride},
                       {documents.base, documents.stride},
                       words.slots,
                       block.topics,
                       documents.slots,
                       block.lengths,
                       totals,
                       random});
    }
  }
  if (!dense.empty()) sample_dense(dense, priors);
}

CountHistograms Sampler::histograms() const {
  CountHistograms counts;
  counts.in_documents.resize(shape_.topics);
  counts.vocabulary = static_cast<double>(grid_.words().row.size());
  const auto of_documents = [&] {
    for (Id row = 0; row < grid_.documents().row.size(); ++row) {
      documents_.for_each_nonzero(
          row, [&](Topic topic, std::int32_t count) { counts.in_documents[topic].add(count); });
    }
    for (const std::uint64_t length : grid_.documents().tokens) counts.document_lengths.add(length);
  };
  const auto of_words = [&] {
    for (Id row = 0; row < grid_.words().row.size(); ++row) {
      words_.for_each_nonzero(row, [&](Topic, std::int32_t count) { counts.in_topics.add(count); });
    }
    for (const std::int64_t total : totals_) counts.topic_totals.add(total);
  };
  const std::size_t workers = shape_.shards > shards_per_thread(shape_.sparse) ? 2 : 1;
  run_workers(workers, [&](std::size_t worker, const std::stop_token&) {
    if (worker == 0) of_documents();
    if (worker == workers - 1) of_words();
  });
  return counts;
}

}  // namespace firth
