#include "topics/topic_trainer.h"

#include <numeric>

#include "base/fail.h"
#include "base/stopwatch.h"
#include "cluster/waiting.h"
#include "topics/gpu_sampler.h"
#include "topics/sampler.h"

namespace firth {
namespace {

constexpr std::uint64_t kSweepsPerTrace = 10;  // Priors are fitted then too.
// Priors fitted to topics that are still noise grow large, and keep them noise for longer.
constexpr std::uint64_t kBurnIn = 50;
constexpr std::uint64_t kLastFreshSweeps = 5;  // These exchange counts often, whatever --staleness.

std::unique_ptr<Chain> make_chain(const Corpus& corpus, std::size_t topics, bool repeatable,
                                  const Resources& resources,
                                  std::span<const std::uint64_t> earlier) {
  if (resources.device) {
    return std::make_unique<GpuSampler>(corpus.text, corpus.vocabulary.size(), topics,
                                        resources.threads, resources.device);
  }
  return std::make_unique<Sampler>(
      corpus.text, corpus.frequencies,
      choose_shape(topics, corpus.text, resources.threads, resources.group.size(), repeatable),
      earlier, resources.group);
}

// For each word of the corpus, its tokens in `model`.
std::vector<std::uint64_t> tokens_in(const ModelFile* model, const Vocabulary& vocabulary) {
  if (model == nullptr) return {};
  const TopicTables tables(*model);
  std::vector<std::uint64_t> tokens(vocabulary.size());
  for (Id word = 0; word < model->size(); ++word) {
    tokens[vocabulary.keys.find(model->key(word)).value()] = tables.word(word).tokens();
  }
  return tokens;
}

template <class T>
void put(const Sink& sink, T value) {
  sink(bytes_of(std::span(&value, 1)));
}

}  // namespace

Footprint footprint_of(const TopicHyperparameters& hyper, const Corpus& corpus,
                       const Resources& resources) {
  const std::size_t topics = hyper.topics;
  const std::uint64_t tokens = corpus.tokens();
  const std::uint64_t documents = corpus.records;
  const bool sparse = choose_shape(topics, corpus.text, 1, 1, false).sparse;
  std::uint64_t bytes = tokens * (sizeof(Id) + sizeof(Topic));
  for (const std::uint64_t count : corpus.frequencies)
    bytes += CountTable::row_bytes(count, topics, sparse);
  std::uint64_t of_documents = 0;
  for (const std::uint64_t length : document_lengths(corpus.text))
    of_documents += CountTable::row_bytes(length, topics, sparse);
  return {bytes + Communicator(resources.group).all_reduce_sum(of_documents) +
              documents * 2 * sizeof(std::uint64_t),
          advice("lower --topics from {}, read fewer tokens with --max-tokens", topics)};
}

TopicTrainer::TopicTrainer(const Corpus& corpus, const TopicHyperparameters& hyper,
                           const Resources& resources, const ModelFile* init)
    : corpus_(corpus),
      hyper_(hyper),
      tokens_(corpus.tokens()),
      comm_(resources.group),
      chain_(make_chain(corpus, hyper.topics, hyper.deterministic, resources,
                        tokens_in(init, corpus.vocabulary))),
      account_(corpus.account) {
  account_.empty_records = comm_.all_reduce_sum(std::ranges::count(chain_->lengths(), 0));
  if (init == nullptr) {
    chain_->start(hyper.seed);
  } else {
    const TopicTables tables(*init);
    priors_ = {{tables.alpha().begin(), tables.alpha().end()}, tables.beta()};
    chain_->start(hyper.seed, [&](Id word) {
      const auto old = init->find(corpus.vocabulary.keys[word]);
      return old ? tables.word(*old) : WordTopics();
    });
  }
  if (hyper.alpha) priors_.alpha.assign(hyper.topics, *hyper.alpha);
  if (hyper.beta) priors_.beta = *hyper.beta;
}

TopicTrainer::TopicTrainer(const Corpus& corpus, const TopicHyperparameters& hyper,
                           const ModelFile& checkpoint, const Resources& resources)
    : corpus_(corpus),
      hyper_(hyper),
      tokens_(corpus.tokens()),
      comm_(resources.group),
      chain_(make_chain(corpus, TopicTables(checkpoint).topics(), hyper.deterministic, resources,
                        tokens_in(&checkpoint, corpus.vocabulary))),
      account_(corpus.account) {
  const TopicTables tables(checkpoint);
  priors_ = {{tables.alpha().begin(), tables.alpha().end()}, tables.beta()};
  chain_->restore(tables);
}

void TopicTrainer::train(const std::function<bool()>& keep_going) {
  const Stopwatch training;
  const auto all = hyper_.sweeps;
  const std::uint64_t before = account_.sweeps;
  const bool stale = hyper_.staleness && comm_.size() > 1 && before + kLastFreshSweeps < all;
  const std::uint64_t goal =
      stale ? std::min(before + *hyper_.staleness, all - kLastFreshSweeps) : before + 1;
  for (; account_.sweeps < goal; ++account_.sweeps)
    chain_->sweep(priors_, hyper_.seed, account_.sweeps, !stale, [&] { keep_going(); });
  if (stale) chain_->merge();
  if (before == 0 || goal == all || goal / kSweepsPerTrace > before / kSweepsPerTrace) trace();
  seconds_training_ += training.seconds();
}

void TopicTrainer::trace() {
  const std::uint64_t done = account_.sweeps;
  chain_->merge();
  const CountHistograms counts = chain_->histograms();
  const auto burn_in = std::min<std::uint64_t>(kBurnIn, hyper_.sweeps / 4);
  if (comm_.is_root() && hyper_.fit_priors && done > 1 && done >= burn_in) {
    // An inherited alpha stays: a few new documents would erase every topic that they lack.
    if (hyper_.alpha) fit_alpha(counts, priors_);
    fit_beta(counts, priors_);
  }
  // The two numbers of tokens differ only under --init, whose counts stay in the topics.
  const double in_topics = std::accumulate(chain_->totals().begin(), chain_->totals().end(), 0.0);
  const double likelihood =
      log_likelihood_of_topics(counts, priors_) / static_cast<double>(tokens_) +
      log_likelihood_of_words(counts, priors_) / in_topics;

  const std::string message =
      comm_.broadcast(Writer().list(priors_.alpha).value(priors_.beta).value(likelihood).take());
  Reader from_root(message);
  priors_ = {from_root.vector<double>(), from_root.value<double>()};
  account_.log_likelihood.push_back(from_root.value<double>());
  account_.traced_sweeps.push_back(done);
}

Progress TopicTrainer::progress() const {
  Progress progress;
  progress.stage = Progress::Stage::kSampling;
  progress.epochs_done = static_cast<std::int64_t>(account_.sweeps);
  progress.epochs = static_cast<std::int64_t>(hyper_.sweeps);
  progress.fraction =
      static_cast<double>(progress.epochs_done) / static_cast<double>(progress.epochs);
  if (!account_.log_likelihood.empty()) progress.log_likelihood = account_.log_likelihood.back();
  return progress;
}

// The assignments are the whole state, so a model and a checkpoint hold the same tensors.
ModelDraft TopicTrainer::draft(bool /*state*/, StreamingGather& gather) const {
  chain_->merge();
  ModelDraft draft(corpus_.vocabulary);
  draft.account = account_;
  draft.account.finished = account_.sweeps == hyper_.sweeps;
  draft.tensors.push_back(tensor_of("alpha", std::span(priors_.alpha)));
  draft.tensors.push_back(tensor_of("beta", std::span(&priors_.beta, 1)));
  add_word_tensors(draft, gather);
  add_document_tensors(draft, gather);
  return draft;
}

void TopicTrainer::add_word_tensors(ModelDraft& draft, StreamingGather& gather) const {
  const Range words = chain_->own_words();
  const auto each_cell = [this, words](auto visit) {
    for (auto word = static_cast<Id>(words.first); word < words.last; ++word)
      chain_->for_each_topic_of_word(word, visit);
  };
  std::vector<std::uint64_t> lengths(words.size());
  for (std::size_t i = 0; i < lengths.size(); ++i)
    chain_->for_each_topic_of_word(words.first + i, [&](Topic, std::int32_t) { ++lengths[i]; });
  const std::uint64_t cells = comm_.all_reduce_sum(std::reduce(lengths.begin(), lengths.end()));

  const auto stream_topics = [=](const Sink& sink) {
    each_cell([&](Topic topic, std::int32_t) { put(sink, topic); });
  };
  const auto stream_counts = [=](const Sink& sink) {
    each_cell([&](Topic, std::int32_t count) { put(sink, count); });
  };
  const auto stream_totals = [this](const Sink& sink) {
    sink(bytes_of(std::span(chain_->totals())));
  };
  draft.tensors.push_back(
      streamed_tensor<std::uint64_t>("totals", {priors_.alpha.size()}, stream_totals));
  draft.tensors.push_back(
      streamed_tensor<std::uint64_t>("words.offsets", {corpus_.vocabulary.size() + 1},
                                     gather.join(offsets_of(std::move(lengths)))));
  draft.tensors.push_back(
      streamed_tensor<Topic>("words.topics", {cells}, gather.join(stream_topics)));
  draft.tensors.push_back(
      streamed_tensor<std::uint32_t>("words.counts", {cells}, gather.join(stream_counts)));
}

void TopicTrainer::add_document_tensors(ModelDraft& draft, StreamingGather& gather) const {
  const auto stream_words = [this](const Sink& sink) {
    corpus_.text.for_each_token([&](std::size_t, Id word) { put(sink, word); });
  };
  const auto stream_topics = [this](const Sink& sink) { chain_->stream_topics(sink); };
  draft.tensors.push_back(streamed_tensor<std::uint64_t>(
      "documents.offsets", {corpus_.records + 1}, gather.join(offsets_of(chain_->lengths()))));
  draft.tensors.push_back(
      streamed_tensor<Id>("documents.words", {tokens_}, gather.join(stream_words)));
  draft.tensors.push_back(
      streamed_tensor<Topic>("documents.topics", {tokens_}, gather.join(stream_topics)));
  if (corpus_.document_rows.empty()) return;
  std::ranges::move(key_tensors(corpus_.documents, kIdsPrefix), std::back_inserter(draft.tensors));
  draft.tensors.push_back(tensor_of(kDocumentIdsTensor, std::span(corpus_.document_rows)));
}

// This rank's part of the offsets of rows that go on from those of the ranks before it.
ByteStream TopicTrainer::offsets_of(std::vector<std::uint64_t> lengths) const {
  const std::uint64_t before = comm_.exclusive_scan(std::reduce(lengths.begin(), lengths.end()));
  std::inclusive_scan(lengths.begin(), lengths.end(), lengths.begin(), std::plus(), before);
  if (comm_.is_root()) lengths.insert(lengths.begin(), 0);
  return [offsets = std::move(lengths)](const Sink& sink) { sink(bytes_of(std::span(offsets))); };
}

void TopicTrainer::review(const Monitor& monitor) const {
  warn_of_waiting(comm_, traffic().seconds_waiting, seconds_training_,
                  advice("try a higher --staleness, which costs some likelihood; or "), monitor);
  if (account_.empty_records > 0) {
    warn(
        monitor,
        "{} of {} documents have no kept word; their rows hold the prior, and are flagged as empty",
        account_.empty_records, corpus_.records);
  }
  if (corpus_.records - account_.empty_records == 1) {
    warn(monitor,
         "the input is one document, and topics need many: put each on a line of its own, or in a "
         "file of a folder");
  }
}

}  // namespace firth
