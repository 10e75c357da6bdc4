#include "topics/sampler.h"

#include <cmath>
#include <mutex>
#include <numeric>
#include <utility>

#include "base/interruption.h"
#include "base/stopwatch.h"

namespace firth {
namespace {

constexpr std::size_t kMostDenseTopics = 224;  // Where the two were measured to be level.
constexpr double kLeastBlockTokens = 8192;     // Below this, waiting for each other costs the most.
// Documents are short if a dense row has this many times as many cells as they have tokens.
constexpr std::size_t kShortDocumentRatio = 4;
constexpr std::size_t kRepeatableWorkers = 32;
constexpr std::size_t kStreamedPieces = 4;  // For each thread at a time.
constexpr std::size_t kMostPhases = 8;
constexpr double kPollSeconds = 5e-4;

std::vector<std::uint64_t> row_sums(const Partition& partition,
                                    std::span<const std::uint64_t> earlier) {
  std::vector<std::uint64_t> sums(partition.row.size());
  for (std::size_t item = 0; item < sums.size(); ++item)
    sums[partition.row[item]] = partition.tokens[item] + (earlier.empty() ? 0 : earlier[item]);
  return sums;
}

std::size_t phases_for(std::size_t ranks) {
  return ranks == 1 ? 1 : std::min(2 * ranks, kMostPhases);
}

Phases choose_phases(std::span<const std::uint64_t> frequencies, const Group& group) {
  if (group.size() == 1) return {};
  const std::size_t count = phases_for(group.size());
  const std::size_t lead = 2 * group.size() <= count ? 2 * group.rank() : group.rank();
  Partition partition({frequencies.begin(), frequencies.end()});
  partition.assign_all(count);
  for (std::uint16_t& part : partition.part) part = (part + lead) % count;
  return {count, std::move(partition.part)};
}

}  // namespace

SamplerShape choose_shape(std::size_t topics, const EncodedText& text, std::uint64_t documents,
                          std::size_t threads, std::size_t ranks, bool repeatable) {
  const bool sparse = topics > kMostDenseTopics;
  const std::uint64_t tokens = text.own().size() / phases_for(ranks);
  const auto most =
      static_cast<std::size_t>(std::sqrt(static_cast<double>(tokens) / kLeastBlockTokens));
  const std::size_t workers = repeatable ? kRepeatableWorkers : threads;
  return {topics, sparse, std::clamp<std::size_t>(most, 1, workers), threads,
          kShortDocumentRatio * text.size() < padded<std::int32_t>(topics) * documents};
}

Sampler::Sampler(const EncodedText& text, std::span<const std::uint64_t> frequencies,
                 SamplerShape shape, std::span<const std::uint64_t> earlier, const Group& group)
    : Chain(shape.topics, frequencies.size(), group),
      shape_(shape),
      threads_(std::min(shape.threads, shape.shards)),
      grid_(text, frequencies.size(), shape.shards, choose_phases(frequencies, group), threads_),
      words_(grid_.phases()),
      documents_(grid_.document_lengths(), shape.topics, shape.document_layout()),
      totals_(shape.topics),
      changes_(threads_.size(), shape.topics + kCacheLine) {
  if (group.size() == 1) {
    const std::vector<std::uint64_t> sums = row_sums(grid_.words(), earlier);
    words_[0].emplace(sums, shape.topics, word_layout(shape.sparse, sums));
    return;
  }
  shared_totals_.resize(shape.topics);
  homes_.emplace(group, frequencies, shape.topics, [this] { return waiting_ ? 0 : kPollSeconds; });
  for (std::size_t phase = 0; phase < grid_.phases(); ++phase) {
    std::vector<Id> slots;
    std::vector<std::uint64_t> growth;
    for (const Id word : grid_.words_of_phase(phase)) {
      slots.push_back(grid_.words().row[word]);
      growth.push_back(grid_.words().tokens[word]);
    }
    homes_->plan_pull(grid_.words_of_phase(phase), std::move(slots), std::move(growth));
  }
}

CountTable& Sampler::words_of(std::size_t phase) {
  finish_exchange();
  if (!words_[phase]) {
    start_exchange(std::nullopt, phase);
    finish_exchange();
  }
  return *words_[phase];
}

void Sampler::start_exchange(std::optional<std::size_t> to_push,
                             std::optional<std::size_t> to_pull) {
  std::vector<std::int64_t> news(totals_.size());
  if (to_push) {
    std::ranges::transform(totals_, shared_totals_, news.begin(), std::minus());
    shared_totals_ = totals_;
  }
  exchange_ = exchanger_.start([=, this] {
    if (to_push) {
      changes_of_others_ = homes_->push(*to_push, *words_[*to_push], news);
      spare_ = *std::exchange(words_[*to_push], std::nullopt);
    }
    if (to_pull)
      homes_->pull(*to_pull, shape_.sparse, words_[*to_pull].emplace(std::exchange(spare_, {})));
  });
}

void Sampler::finish_exchange() {
  if (!exchange_.valid()) return;
  const Stopwatch waited;
  exchange_.get();
  const std::vector<std::int64_t> of_others = std::exchange(changes_of_others_, {});
  for (std::size_t k = 0; k < of_others.size(); ++k) {
    totals_[k] += of_others[k];
    shared_totals_[k] += of_others[k];
  }
  const double seconds = traffic_.seconds_waiting + waited.seconds();
  traffic_ = homes_->traffic();
  traffic_.seconds_waiting = seconds;
}

void Sampler::merge() {
  finish_exchange();
  for (const std::size_t phase : std::exchange(changed_phases_, {})) {
    start_exchange(phase, std::nullopt);
    finish_exchange();
  }
}

// In their stored order, on which the sparse sampler's draws depend.
void Sampler::load_words(const std::function<WordTopics(Id)>& row_of) {
  for (auto word = static_cast<Id>(own_words().first); word < own_words().last; ++word) {
    const WordTopics row = row_of(word);
    for (std::size_t i = 0; i < row.topics.size(); ++i) {
      const auto count = static_cast<std::int32_t>(row.counts[i]);
      homes_ ? homes_->insert(word, row.topics[i], count)
             : words_[0]->push(grid_.words().row[word], row.topics[i], count);
      totals_[row.topics[i]] += count;
    }
  }
}

void Sampler::assign_topics(const AssignTopics& assign) {
  threads_.for_each(grid_.pieces(), [&](std::size_t piece) {
    std::vector<std::int32_t> tally(shape_.topics);
    grid_.assign_topics(
        piece, [&](std::size_t document, std::span<const Id> words, std::span<Topic> topics) {
          assign(document, words, topics);
          for (const Topic k : topics) ++tally[k];
          const auto take = [&](Topic k) {
            if (tally[k] != 0)
              documents_.insert(static_cast<Id>(document), k, std::exchange(tally[k], 0));
          };
          if (topics.size() < tally.size()) {
            for (const Topic k : topics) take(k);
          } else {
            for (std::size_t k = 0; k < tally.size(); ++k) take(static_cast<Topic>(k));
          }
        });
  });
}

// Adds a phase's tokens to their words' counts and to the totals. No two slices share a word.
void Sampler::count_words(std::size_t phase) {
  CountTable& words = words_of(phase);
  threads_.run(threads_.size(), [&](std::size_t worker, const std::stop_token& failed) {
    const std::span<std::int64_t> changes = changes_[worker];
    for (std::size_t slice = worker; slice < shape_.shards; slice += threads_.size()) {
      for (std::size_t shard = 0; shard < shape_.shards; ++shard) {
        const Grid::Block& block = grid_.block(phase, shard, slice);
        for (std::size_t token = 0; token < block.words.size(); ++token) {
          if (token % (1 << 16) == 0 && failed.stop_requested()) return;
          words.push(block.words[token], block.topics[token], 1);
          ++changes[block.topics[token]];
        }
      }
    }
  });
  collect_changes();
}

void Sampler::collect_changes() {
  for (std::size_t worker = 0; worker < changes_.rows(); ++worker) {
    const std::span<std::int64_t> changes = changes_[worker];
    std::ranges::transform(totals_, changes, totals_.begin(), std::plus());
    std::ranges::fill(changes, 0);
  }
}

void Sampler::begin(const InitialState& state) {
  load_words(state.counts_of);
  assign_topics(state.assign);
  if (state.counted) {
    if (!homes_) return;
    words_of(0);
    changed_phases_ = {0};  // A push sums the totals.
    merge();
    return;
  }
  for (std::size_t phase = 0; phase < grid_.phases(); ++phase) {
    count_words(phase);
    if (homes_) changed_phases_ = {phase};
    merge();
  }
}

void Sampler::count_document(std::size_t document, std::vector<TopicCount>& counts) const {
  documents_.for_each_nonzero(static_cast<Id>(document), [&](Topic topic, std::int32_t count) {
    counts.push_back({topic, count});
  });
}

void Sampler::stream_topics(const Sink& sink) const {
  const std::size_t batch = kStreamedPieces * threads_.size();
  for (std::size_t first = 0; first < grid_.pieces(); first += batch) {
    std::vector<std::vector<Topic>> pieces(std::min(batch, grid_.pieces() - first));
    // Not on the pool: a forked child may ask for the model, and has none of the pool's threads.
    for_each_index(pieces.size(), threads_.size(),
                   [&](std::size_t i) { pieces[i] = grid_.topics_of(first + i); });
    for (const std::vector<Topic>& topics : pieces) sink(bytes_of(std::span(topics)));
  }
}

void Sampler::sweep(const Priors& priors, std::uint64_t seed, std::uint64_t number, bool exchange,
                    const std::function<void()>& meanwhile) {
  const GibbsPriors gibbs{priors.alpha, priors.beta + priors.smoothing,
                          priors.beta * static_cast<double>(vocabulary()), priors.of_documents};
  if (exchange && changed_phases_.size() > 1) merge();
  for (std::size_t phase = 0; phase < grid_.phases(); ++phase) {
    words_of(phase);
    if (homes_ && exchange) {
      const auto last =
          changed_phases_.empty() ? std::nullopt : std::optional(changed_phases_.back());
      changed_phases_.clear();
      start_exchange(last, (phase + 1) % grid_.phases());
    }
    waiting_ = false;
    sample_phase(phase, gibbs, {seed, number}, meanwhile);
    waiting_ = true;
    if (homes_ && std::ranges::count(changed_phases_, phase) == 0) changed_phases_.push_back(phase);
  }
}

void Sampler::sample_phase(std::size_t phase, const GibbsPriors& priors, Draws draws,
                           const std::function<void()>& meanwhile) {
  // Each thread starts a diagonal with a shard of its own, and then takes whichever is left.
  std::atomic<std::size_t> next_shard = threads_.size();
  Barrier diagonal_done(threads_.size(), [&] {
    collect_changes();
    next_shard = threads_.size();
  });
  const auto work = [&](std::size_t worker, const std::stop_token& failed) {
    const std::span<std::int64_t> changes = changes_[worker];
    std::vector<std::int64_t> totals;
    for (std::size_t diagonal = 0; diagonal < shape_.shards; ++diagonal) {
      for (std::size_t shard = worker; shard < shape_.shards; shard = next_shard++) {
        totals = totals_;
        sample_shard(phase, shard, diagonal, priors, draws, totals, failed);
        for (std::size_t k = 0; k < totals.size(); ++k) changes[k] += totals[k] - totals_[k];
      }
      if (!diagonal_done.wait(failed)) return;
    }
  };
  threads_.run(threads_.size(), work, [&] {
    if (meanwhile) meanwhile();
    return true;
  });
}

void Sampler::sample_shard(std::size_t phase, std::size_t shard, std::size_t diagonal,
                           const GibbsPriors& priors, Draws draws, std::span<std::int64_t> totals,
                           const std::stop_token& failed) {
  CountTable& words = *words_[phase];
  Grid::Block& block = grid_.block(phase, shard, (shard + diagonal) % shape_.shards);
  const std::uint64_t grid = comm().rank() * kMostPhases + phase;
  const Random random(draws.seed, Stream::kBlock, draws.sweep,
                      (grid << 32) + shard * shape_.shards + diagonal);
  const DocumentCounts documents = {documents_.dense_rows(), documents_.sparse_rows()};
  const auto block_with = [&]<class Rows>(Rows word_rows) {
    return GibbsBlock<Rows>{word_rows,     documents, block.words, block.topics, block.documents,
                            block.lengths, totals,    random,      failed};
  };
  if (shape_.sparse) {
    sample_sparse(block_with(words.sparse_rows()), priors);
  } else if (words.layout() == RowLayout::kNarrow) {
    sample_dense(block_with(words.narrow_rows()), priors);
  } else {
    sample_dense(block_with(words.dense_rows()), priors);
  }
}

CountHistograms Sampler::histograms() const {
  CountHistograms counts{.in_documents = std::vector<Histogram>(shape_.topics),
                         .vocabulary = static_cast<double>(vocabulary())};
  for (const std::uint64_t length : lengths()) counts.document_lengths.add(length);
  for (const std::int64_t total : totals_) counts.topic_totals.add(total);
  std::mutex mutex;
  const std::size_t parts = threads_.size();
  threads_.for_each(parts, [&](std::size_t part) {
    CountHistograms own{.in_documents = std::vector<Histogram>(shape_.topics)};
    const Range documents = even_part(lengths().size(), part, parts);
    for (auto document = static_cast<Id>(documents.first); document < documents.last; ++document) {
      documents_.for_each_nonzero(
          document, [&](Topic topic, std::int32_t count) { own.in_documents[topic].add(count); });
    }
    // Words go by falling count, and frequent ones have more cells, so the parts take turns.
    for (std::uint64_t word = own_words().first + part; word < own_words().last; word += parts)
      visit_word(static_cast<Id>(word),
                 [&](Topic, std::int32_t count) { own.in_topics.add(count); });
    const std::scoped_lock lock(mutex);
    counts.add_cells(own);
  });

  std::vector<Histogram*> spread = {&counts.document_lengths, &counts.in_topics};
  for (Histogram& each : counts.in_documents) spread.push_back(&each);
  comm().gather(
      [&] {
        Writer message;
        for (const Histogram* each : spread) message.list(each->bars());
        return message.take();
      },
      [&](Reader message) {
        for (Histogram* each : spread) each->add(message.list<Histogram::Bar>());
      });
  return counts;
}

}  // namespace firth
