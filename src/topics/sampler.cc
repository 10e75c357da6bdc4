#include "topics/sampler.h"

#include <cmath>
#include <numeric>
#include <utility>

#include "base/interruption.h"
#include "base/stopwatch.h"
#include "base/workers.h"

namespace firth {
namespace {

constexpr std::size_t kMostDenseTopics = 224;  // Where the two were measured to be level.
constexpr double kLeastBlockTokens = 8192;     // Below this, waiting for each other costs the most.
// Documents are short if a dense row has this many times as many cells as they have tokens.
constexpr std::size_t kShortDocumentRatio = 4;
constexpr std::size_t kRepeatableWorkers = 8;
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
      grid_(text, frequencies.size(), shape.shards, choose_phases(frequencies, group)),
      words_(grid_.phases()),
      documents_(row_sums(grid_.documents(), {}), shape.topics, shape.document_layout()),
      totals_(shape.topics),
      shard_totals_(shape.shards, shape.topics + kCacheLine) {
  if (group.size() == 1) {
    words_[0].emplace(row_sums(grid_.words(), earlier), shape.topics, word_layout(shape.sparse));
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
  exchange_ = std::async(std::launch::async, [=, this] {
    std::vector<std::int64_t> of_others;
    if (to_push) {
      of_others = homes_->push(*to_push, *words_[*to_push], news);
      spare_ = *std::exchange(words_[*to_push], std::nullopt);
    }
    if (to_pull)
      homes_->pull(*to_pull, shape_.sparse, words_[*to_pull].emplace(std::exchange(spare_, {})));
    return of_others;
  });
}

void Sampler::finish_exchange() {
  if (!exchange_.valid()) return;
  const Stopwatch waited;
  const std::vector<std::int64_t> of_others = exchange_.get();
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

void Sampler::begin(const InitialState& state) {
  load_words(state.counts_of);
  grid_.for_each_token([&](std::size_t document, Id word, Topic& topic) {
    topic = state.next_topic(document, word);
    documents_.push(grid_.documents().row[document], topic, 1);
    if (!state.counted) ++totals_[topic];
  });
  if (state.counted) {
    if (!homes_) return;
    words_of(0);
    changed_phases_ = {0};  // A push sums the totals.
    merge();
    return;
  }
  for (std::size_t phase = 0; phase < grid_.phases(); ++phase) {
    CountTable& words = words_of(phase);
    for (std::size_t i = 0; i < shape_.shards * shape_.shards; ++i) {
      const Grid::Block& block = grid_.block(phase, i / shape_.shards, i % shape_.shards);
      for (std::size_t token = 0; token < block.words.size(); ++token) {
        if (token % (1 << 16) == 0) Interruption::point();
        words.push(block.words[token], block.topics[token], 1);
      }
    }
    if (homes_) changed_phases_ = {phase};
    merge();
  }
}

void Sampler::count_document(std::size_t document, std::vector<TopicCount>& counts) const {
  documents_.for_each_nonzero(
      grid_.documents().row[document],
      [&](Topic topic, std::int32_t count) { counts.push_back({topic, count}); });
}

void Sampler::stream_topics(const Sink& sink) const {
  grid_.for_each_token([&](std::size_t, Id, Topic topic) { sink(bytes_of(std::span(&topic, 1))); });
}

void Sampler::sweep(const Priors& priors, std::uint64_t seed, std::uint64_t number, bool exchange,
                    const std::function<void()>& meanwhile) {
  GibbsPriors gibbs{priors.alpha, priors.beta,
                    priors.beta * static_cast<double>(grid_.words().row.size()),
                    priors.of_documents};
  if (const auto profile_of = priors.of_documents.profile_of; profile_of_slot_.empty()) {
    profile_of_slot_.resize(profile_of.size());
    for (std::size_t document = 0; document < profile_of.size(); ++document)
      profile_of_slot_[grid_.documents().row[document]] = profile_of[document];
  }
  gibbs.of_documents.profile_of = profile_of_slot_;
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
  const std::size_t workers = std::min(shape_.threads, shape_.shards);
  Barrier diagonal_done(workers, [this] {
    for (std::size_t k = 0; k < totals_.size(); ++k) {
      const std::int64_t before = totals_[k];
      for (std::size_t shard = 0; shard < shape_.shards; ++shard)
        totals_[k] += shard_totals_[shard][k] - before;
    }
  });
  const auto work = [&](std::size_t worker, const std::stop_token& failed) {
    for (std::size_t diagonal = 0; diagonal < shape_.shards; ++diagonal) {
      for (std::size_t shard = worker; shard < shape_.shards; shard += workers)
        sample_shard(phase, shard, diagonal, priors, draws, failed);
      if (!diagonal_done.wait(failed)) return;
    }
  };
  run_workers(workers, work, [&] {
    if (meanwhile) meanwhile();
    return true;
  });
}

void Sampler::sample_shard(std::size_t phase, std::size_t shard, std::size_t diagonal,
                           const GibbsPriors& priors, Draws draws, const std::stop_token& failed) {
  CountTable& words = *words_[phase];
  Grid::Block& block = grid_.block(phase, shard, (shard + diagonal) % shape_.shards);
  const std::span<std::int64_t> totals = shard_totals_[shard].first(totals_.size());
  std::ranges::copy(totals_, totals.begin());
  const std::uint64_t grid = comm().rank() * kMostPhases + phase;
  const Random random(draws.seed, Stream::kBlock, draws.sweep,
                      (grid << 32) + shard * shape_.shards + diagonal);
  const DocumentCounts documents = {documents_.dense_rows(), documents_.sparse_rows()};
  if (shape_.sparse) {
    sample_sparse({words.sparse_rows(), documents, block.words, block.topics, block.documents,
                   block.lengths, totals, random, failed},
                  priors);
  } else {
    sample_dense({words.dense_rows(), documents, block.words, block.topics, block.documents,
                  block.lengths, totals, random, failed},
                 priors);
  }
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
    for (auto word = static_cast<Id>(own_words().first); word < own_words().last; ++word)
      visit_word(word, [&](Topic, std::int32_t count) { counts.in_topics.add(count); });
    for (const std::int64_t total : totals_) counts.topic_totals.add(total);
  };
  const std::size_t workers = std::min({std::size_t{2}, shape_.threads, shape_.shards});
  run_workers(workers, [&](std::size_t worker, const std::stop_token&) {
    if (worker == 0) of_documents();
    if (worker == workers - 1) of_words();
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
