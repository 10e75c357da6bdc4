#include "topics/topic_trainer.h"

#include <numeric>

#include "base/fail.h"
#include "base/stopwatch.h"
#include "cluster/waiting.h"
#include "model/stored_guides.h"
#include "topics/gpu_sampler.h"
#include "topics/sampler.h"

namespace firth {
namespace {

constexpr std::uint64_t kSweepsPerTrace = 10;  // Priors are fitted then too.
// Priors fitted to topics that are still noise grow large, and keep them noise for longer.
constexpr std::uint64_t kBurnIn = 50;
constexpr std::uint64_t kLastFreshSweeps = 5;  // These exchange counts often, whatever --staleness.
// The likelihood is level once its mean over so many traces has gained less than this, per token,
// on its mean over as many before.
constexpr std::ptrdiff_t kLevelTraces = 5;
constexpr double kLevelGain = 0.002;
constexpr double kSecondsBetweenSweepReports = 0.1;

std::unique_ptr<Chain> make_chain(const Corpus& corpus, std::size_t topics, bool repeatable,
                                  const Resources& resources, std::vector<std::uint64_t> earlier,
                                  const SeedPrior& seeds) {
  seeds.add_to_sums(earlier, corpus.vocabulary.size());
  if (resources.device) {
    return std::make_unique<GpuSampler>(corpus.text, corpus.vocabulary.size(), topics,
                                        resources.threads, resources.device);
  }
  return std::make_unique<Sampler>(
      corpus.text, corpus.frequencies,
      choose_shape(topics, corpus.text, corpus.records, resources.threads, resources.group.size(),
                   repeatable),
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

// Hands values to a sink many at a time, since each call of it costs as much as a draw.
template <class T>
class BufferedSink {
 public:
  explicit BufferedSink(const Sink& sink) : sink_(sink) {}

  void put(std::span<const T> values) {
    buffer_.insert(buffer_.end(), values.begin(), values.end());
    if (buffer_.size() >= 1 << 14) flush();
  }
  void put(T value) { put({&value, 1}); }
  void flush() {
    sink_(bytes_of(std::span(buffer_)));
    buffer_.clear();
  }

 private:
  const Sink& sink_;
  std::vector<T> buffer_;
};

}  // namespace

Footprint footprint_of(const TopicHyperparameters& hyper, const Corpus& corpus,
                       const Resources& resources) {
  constexpr std::uint64_t kBytesPerDocument = 40;  // Its length and offsets, here and while saving.
  const std::size_t topics = hyper.topics;
  const std::uint64_t tokens = corpus.tokens();
  const std::uint64_t documents = corpus.records;
  if (resources.device) {
    return {GpuSampler::host_bytes(documents, tokens, corpus.vocabulary.size(), topics) +
                documents * kBytesPerDocument,
            advice("lower --topics from {} or --max-vocab, take sparse counts with --device cpu",
                   topics)};
  }
  const SamplerShape shape = choose_shape(topics, corpus.text, documents, 1, 1, false);
  std::uint64_t bytes = tokens * (sizeof(Id) + sizeof(Topic));
  // Counts from --init, or from other ranks, may not fit narrow rows.
  const RowLayout layout = hyper.has_init || resources.group.size() > 1
                               ? word_layout(shape.sparse)
                               : word_layout(shape.sparse, corpus.frequencies);
  for (const std::uint64_t count : corpus.frequencies)
    bytes += CountTable::row_bytes(count, topics, layout);
  std::uint64_t of_documents = 0;
  for (const std::uint64_t length : document_lengths(corpus.text))
    of_documents += CountTable::row_bytes(length, topics, shape.document_layout());
  return {bytes + Communicator(resources.group).all_reduce_sum(of_documents) +
              documents * kBytesPerDocument,
          advice("lower --topics from {}, read fewer tokens with --max-tokens", topics)};
}

TopicTrainer::TopicTrainer(const Corpus& corpus, const TopicHyperparameters& hyper,
                           const Resources& resources, const ModelFile* init,
                           const Monitor& monitor)
    : corpus_(corpus),
      hyper_(hyper),
      tokens_(corpus.tokens()),
      comm_(resources.group),
      guides_(guides_of(corpus)),
      seeds_(guides_->seeds, hyper.topics),
      sample_start_(corpus, hyper.topics),
      account_(corpus.account) {
  const Stopwatch starting;
  if (init != nullptr) {
    const TopicTables tables(*init);
    priors_ = {{tables.alpha().begin(), tables.alpha().end()}, tables.beta()};
  }
  if (hyper.alpha) priors_.alpha.assign(hyper.topics, *hyper.alpha);
  if (hyper.beta) priors_.beta = *hyper.beta;
  init == nullptr ? start(resources, monitor) : start_from(*init, resources);
  account_.empty_records = comm_.all_reduce_sum(std::ranges::count(chain_->lengths(), 0));
  add_regression(resources);
  seconds_of_start_ = starting.seconds();
}

TopicTrainer::TopicTrainer(const Corpus& corpus, const TopicHyperparameters& hyper,
                           const ModelFile& checkpoint, const Resources& resources)
    : corpus_(corpus),
      hyper_(hyper),
      tokens_(corpus.tokens()),
      comm_(resources.group),
      guides_(std::make_shared<TopicGuides>(stored_guides(TopicTables(checkpoint)))),
      seeds_(guides_->seeds, TopicTables(checkpoint).topics()),
      sample_start_(corpus, TopicTables(checkpoint).topics()),
      chain_(make_chain(corpus, TopicTables(checkpoint).topics(), hyper.deterministic, resources,
                        tokens_in(&checkpoint, corpus.vocabulary), seeds_)),
      account_(corpus.account) {
  const TopicTables tables(checkpoint);
  priors_ = {{tables.alpha().begin(), tables.alpha().end()}, tables.beta()};
  if (tables.document_count() != corpus.records)
    checkpoint.fail_damaged("its documents are not those of its text");
  chain_->restore(tables, seeds_);
  add_regression(resources);
  if (regression_) regression_->restore(tables.coefficients());
  if (account_.finished && hyper_.until_level) hyper_.sweeps = account_.sweeps;
  end_if_level();
}

// The samples come before the chain, so that their tables and its own never take memory together.
void TopicTrainer::start(const Resources& resources, const Monitor& monitor) {
  std::optional<Stopwatch> since_report;
  const auto report = [&] {
    bool cancelled = false;
    if (monitor.on_progress &&
        (!since_report || since_report->seconds() >= kSecondsBetweenSweepReports)) {
      cancelled = !monitor.on_progress(progress());
      since_report = Stopwatch();
    }
    if (comm_.any(cancelled)) fail<Interrupted>("stopped before the first sweep");
  };
  const AssignTopics assign = sample_start_.fit(priors_, guides_->seeds, hyper_.seed,
                                                hyper_.deterministic, resources, report);
  chain_ = make_chain(corpus_, hyper_.topics, hyper_.deterministic, resources, {}, seeds_);
  if (sample_start_.applies()) {
    chain_->start_with(assign, seeds_);
  } else {
    seeds_.find_in(corpus_.text);
    chain_->start(hyper_.seed, {}, seeds_);
  }
}

void TopicTrainer::start_from(const ModelFile& init, const Resources& resources) {
  chain_ = make_chain(corpus_, hyper_.topics, hyper_.deterministic, resources,
                      tokens_in(&init, corpus_.vocabulary), seeds_);
  seeds_.find_in(corpus_.text);
  const TopicTables tables(init);
  const auto earlier = [&](Id word) {
    const auto old = init.find(corpus_.vocabulary.keys[word]);
    return old ? tables.word(*old) : WordTopics();
  };
  chain_->start(hyper_.seed, earlier, seeds_);
}

void TopicTrainer::add_regression(const Resources& resources) {
  if (guides_->design.covariates.empty()) return;
  regression_.emplace(guides_->design, *chain_, priors_.alpha, resources.threads, resources.group);
  priors_.of_documents = regression_->priors();
}

void TopicTrainer::train(const std::function<bool()>& keep_going) {
  const Stopwatch training;
  const auto all = hyper_.sweeps;
  const std::uint64_t before = account_.sweeps;
  const bool stale = hyper_.staleness && comm_.size() > 1 && before + kLastFreshSweeps < all;
  const std::uint64_t goal =
      stale ? std::min(before + *hyper_.staleness, all - kLastFreshSweeps) : before + 1;
  for (; account_.sweeps < goal; ++account_.sweeps) {
    chain_->sweep(
        hyper_.has_init ? priors_ : sample_start_.for_sweep(priors_, account_.sweeps, all),
        hyper_.seed, account_.sweeps, !stale, [&] { keep_going(); });
  }
  if (stale) chain_->merge();
  if (before == 0 || goal == all || goal / kSweepsPerTrace > before / kSweepsPerTrace) trace();
  seconds_training_ += training.seconds();
}

std::uint64_t TopicTrainer::burn_in() const {
  return std::clamp<std::uint64_t>(hyper_.sweeps / 4, 2, kBurnIn);
}

void TopicTrainer::trace() {
  chain_->merge();
  CountHistograms counts = chain_->histograms();
  seeds_.add_to(counts);
  const bool is_burnt_in = account_.sweeps >= burn_in();
  // An inherited alpha stays: a few new documents would erase every topic that they lack.
  const bool fits_alpha = is_burnt_in && hyper_.fit_priors && hyper_.alpha;
  double of_topics = 0;
  if (regression_) {
    if (is_burnt_in) regression_->fit(fits_alpha);
    PriorRegression::Summary summary = regression_->summarize();
    of_topics = summary.log_likelihood;
    priors_.alpha = std::move(summary.mean_alpha);
  } else if (comm_.is_root()) {
    if (fits_alpha) fit_alpha(counts, priors_);
    of_topics = log_likelihood_of_topics(counts, priors_);
  }
  if (comm_.is_root() && is_burnt_in && hyper_.fit_priors) fit_beta(counts, priors_);
  // The two numbers of tokens differ only under --init, whose counts stay in the topics.
  const std::vector<std::int64_t> totals = real_totals();
  const double likelihood =
      of_topics / static_cast<double>(tokens_) +
      log_likelihood_of_words(counts, priors_) / std::accumulate(totals.begin(), totals.end(), 0.0);

  const std::string message =
      comm_.broadcast(Writer().list(priors_.alpha).value(priors_.beta).value(likelihood).take());
  Reader from_root(message);
  priors_.alpha = from_root.vector<double>();
  priors_.beta = from_root.value<double>();
  account_.log_likelihood.push_back(from_root.value<double>());
  account_.traced_sweeps.push_back(account_.sweeps);
  end_if_level();
}

void TopicTrainer::end_if_level() {
  const std::vector<double>& trace = account_.log_likelihood;
  const std::vector<std::uint64_t>& sweeps = account_.traced_sweeps;
  if (!hyper_.until_level || is_level_ || sweeps.size() != trace.size() ||
      std::ssize(trace) < 2 * kLevelTraces || sweeps.end()[-2 * kLevelTraces] < burn_in())
    return;
  const auto recent = trace.end() - kLevelTraces;
  is_level_ = std::reduce(recent, trace.end()) - std::reduce(recent - kLevelTraces, recent) <
              kLevelTraces * kLevelGain;
  if (!is_level_) return;
  const bool stale = hyper_.staleness && comm_.size() > 1;
  hyper_.sweeps = std::min(hyper_.sweeps, account_.sweeps + (stale ? kLastFreshSweeps : 0));
}

std::vector<std::int64_t> TopicTrainer::real_totals() const {
  std::vector<std::int64_t> totals = chain_->totals();
  for (std::size_t k = 0; k < totals.size(); ++k) totals[k] -= seeds_.total(k);
  return totals;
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

// A model holds the whole state, as a checkpoint does, so a finished run can be taken further.
ModelDraft TopicTrainer::draft(bool state, StreamingGather& gather) const {
  chain_->merge();
  ModelDraft draft(corpus_.vocabulary);
  draft.account = account_;
  draft.account.finished = account_.sweeps == hyper_.sweeps;
  draft.tensors.push_back(tensor_of("alpha", std::span(priors_.alpha)));
  draft.tensors.push_back(tensor_of("beta", std::span(&priors_.beta, 1)));
  add_word_tensors(draft, gather);
  add_document_tensors(draft, gather);
  add_guides(draft, *guides_, regression_ ? &regression_->coefficients() : nullptr);
  if (state && !guides_->seeds.empty()) draft.require_version(2);  // Or it would resume without.
  if (!state && !corpus_.held_out.empty())
    draft.tensors.push_back(tensor_of(kHeldOutTensor, std::span(corpus_.held_out)));
  return draft;
}

void TopicTrainer::add_word_tensors(ModelDraft& draft, StreamingGather& gather) const {
  const Range words = chain_->own_words();
  const auto each_cell_of = [this](Id word, const auto& visit) {
    chain_->for_each_topic_of_word(word, [&](Topic topic, std::int32_t count) {
      if (const std::int32_t real = count - seeds_.pseudo_count(word, topic)) visit(topic, real);
    });
  };
  const auto each_cell = [=](const auto& visit) {
    for (auto word = static_cast<Id>(words.first); word < words.last; ++word)
      each_cell_of(word, visit);
  };
  std::vector<std::uint64_t> lengths(words.size());
  for (std::size_t i = 0; i < lengths.size(); ++i)
    each_cell_of(static_cast<Id>(words.first + i), [&](Topic, std::int32_t) { ++lengths[i]; });
  const std::uint64_t cells = comm_.all_reduce_sum(std::reduce(lengths.begin(), lengths.end()));

  const auto stream_topics = [=](const Sink& sink) {
    BufferedSink<Topic> topics(sink);
    each_cell([&](Topic topic, std::int32_t) { topics.put(topic); });
    topics.flush();
  };
  const auto stream_counts = [=](const Sink& sink) {
    BufferedSink<std::int32_t> counts(sink);
    each_cell([&](Topic, std::int32_t count) { counts.put(count); });
    counts.flush();
  };
  const auto stream_totals = [totals = real_totals()](const Sink& sink) {
    sink(bytes_of(std::span(totals)));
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
    BufferedSink<Id> words(sink);
    for_each_document(corpus_.text, [&](std::size_t, std::span<const Id> ids) { words.put(ids); });
    words.flush();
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
  if (hyper_.until_level && !is_level_) {
    warn(monitor,
         "the likelihood is not level after {} sweeps; resume the model with more --sweeps",
         account_.sweeps);
  }
  if (account_.empty_records > 0) {
    warn(monitor,
         "{} of {} documents {} no kept word; such a row holds the prior, and is flagged as empty",
         account_.empty_records, corpus_.records, account_.empty_records == 1 ? "has" : "have");
  }
  if (corpus_.records - account_.empty_records == 1) {
    warn(monitor,
         "the input is one document, and topics need many: put each on a line of its own, or in a "
         "file of a folder");
  }
}

}  // namespace firth
