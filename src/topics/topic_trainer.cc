#include "topics/topic_trainer.h"

#include <numeric>

#include "base/fail.h"
#include "base/json.h"
#include "base/option_lists.h"

namespace firth {
namespace {

constexpr std::uint64_t kSweepsPerTrace = 10;  // Priors are fitted then too.
// Priors fitted to topics that are still noise grow large, and keep them noise for longer.
constexpr std::uint64_t kBurnIn = 50;

// For each word of the corpus, its tokens in `model`.
std::vector<std::uint64_t> tokens_in(const ModelFile* model, const Vocabulary& vocabulary) {
  if (model == nullptr) return {};
  const TopicTables tables(*model);
  std::vector<std::uint64_t> tokens(vocabulary.size());
  for (Id word = 0; word < model->size(); ++word) {
    const auto counts = tables.word(word).counts;
    tokens[vocabulary.keys.find(model->key(word)).value()] =
        std::accumulate(counts.begin(), counts.end(), std::uint64_t{0});
  }
  return tokens;
}

template <class T>
void put(const Sink& sink, T value) {
  sink(bytes_of(std::span(&value, 1)));
}

}  // namespace

void settle_options(TopicOptions& options, const ModelFile* init) {
  if (init != nullptr) {
    const auto topics = static_cast<std::int64_t>(TopicTables(*init).topics());
    if (options.topics.value_or(topics) != topics) {
      fail<OptionError>("--topics {} differs from the {} of {}; leave --topics out",
                        *options.topics, topics, init->name());
    }
    options.topics = topics;
    TopicOptions before;
    options_from_json(init->section("options"), options_of(before));
    options.fixed_priors = options.fixed_priors || before.fixed_priors;
    if (options.stop_words.empty()) options.stop_words = before.stop_words;
    if (!options.max_doc_share) options.max_doc_share = before.max_doc_share;
  }
  if (!options.topics) fail<OptionError>("--topics is required: how many topics to find");
  if (init == nullptr) {
    options.alpha =
        options.alpha.value_or(std::min(0.5, 5.0 / static_cast<double>(*options.topics)));
    options.beta = options.beta.value_or(0.01);
  }
  if (options.stop_words.empty())
    options.stop_words = options.tokenizer == Tokenizer::kWords ? "english" : "none";
}

TopicTrainer::TopicTrainer(const Corpus& corpus, const TopicOptions& options, std::size_t threads,
                           const ModelFile* init)
    : corpus_(corpus),
      options_(options),
      tokens_(corpus.text.size() - corpus.account.records),
      sampler_(corpus.text, corpus.vocabulary.size(),
               choose_shape(options.topics.value(), tokens_, threads),
               tokens_in(init, corpus.vocabulary)),
      account_(corpus.account) {
  account_.empty_records = std::ranges::count(sampler_.grid().documents().tokens, 0);
  if (init == nullptr) {
    sampler_.start(options.seed);
  } else {
    const TopicTables tables(*init);
    priors_ = {{tables.alpha().begin(), tables.alpha().end()}, tables.beta()};
    sampler_.start(options.seed, [&](Id word) {
      const auto old = init->find(corpus.vocabulary.keys[word]);
      return old ? tables.word(*old) : WordTopics();
    });
  }
  if (options.alpha) priors_.alpha.assign(*options.topics, *options.alpha);
  if (options.beta) priors_.beta = *options.beta;
}

TopicTrainer::TopicTrainer(const Corpus& corpus, const TopicOptions& options,
                           const ModelFile& checkpoint, std::size_t threads)
    : corpus_(corpus),
      options_(options),
      tokens_(corpus.text.size() - corpus.account.records),
      sampler_(corpus.text, corpus.vocabulary.size(),
               choose_shape(TopicTables(checkpoint).topics(), tokens_, threads),
               tokens_in(&checkpoint, corpus.vocabulary)),
      account_(corpus.account) {
  const TopicTables tables(checkpoint);
  priors_ = {{tables.alpha().begin(), tables.alpha().end()}, tables.beta()};
  sampler_.restore(tables);
}

void TopicTrainer::train(const std::function<bool()>& keep_going) {
  sampler_.sweep(priors_, options_.seed, account_.sweeps, [&] { keep_going(); });
  const std::uint64_t done = ++account_.sweeps;
  const auto all = static_cast<std::uint64_t>(options_.sweeps);
  if (done > 1 && done < all && done % kSweepsPerTrace != 0) return;

  const CountHistograms counts = sampler_.histograms();
  if (!options_.fixed_priors && done > 1 && done >= std::min(kBurnIn, all / 4)) {
    // An inherited alpha stays: a few new documents would erase every topic that they lack.
    if (options_.alpha) fit_alpha(counts, priors_);
    fit_beta(counts, priors_);
  }
  // The two numbers of tokens differ only under --init, whose counts stay in the topics.
  const double in_topics = std::accumulate(sampler_.totals().begin(), sampler_.totals().end(), 0.0);
  account_.log_likelihood.push_back(log_likelihood_of_topics(counts, priors_) /
                                        static_cast<double>(tokens_) +
                                    log_likelihood_of_words(counts, priors_) / in_topics);
  account_.traced_sweeps.push_back(done);
}

Progress TopicTrainer::progress() const {
  Progress progress;
  progress.stage = Progress::Stage::kSampling;
  progress.epochs_done = static_cast<std::int64_t>(account_.sweeps);
  progress.epochs = options_.sweeps;
  progress.fraction =
      static_cast<double>(progress.epochs_done) / static_cast<double>(progress.epochs);
  if (!account_.log_likelihood.empty()) progress.log_likelihood = account_.log_likelihood.back();
  return progress;
}

// The assignments are the whole state, so a model and a checkpoint hold the same tensors.
ModelDraft TopicTrainer::draft(bool /*state*/) const {
  ModelDraft draft(kTopicsKind, corpus_.vocabulary);
  draft.account = account_;
  draft.account.finished = std::cmp_equal(account_.sweeps, options_.sweeps);
  TopicOptions options = options_;
  draft.set("options", options_to_json(options_of(options)));
  draft.tensors.push_back(tensor_of("alpha", std::span(priors_.alpha)));
  draft.tensors.push_back(tensor_of("beta", std::span(&priors_.beta, 1)));
  add_word_tensors(draft);
  add_document_tensors(draft);
  return draft;
}

void TopicTrainer::add_word_tensors(ModelDraft& draft) const {
  const auto each_cell = [this](auto visit, auto end_row) {
    for (Id word = 0; word < corpus_.vocabulary.size(); ++word) {
      sampler_.for_each_topic_of_word(word, visit);
      end_row();
    }
  };
  std::vector<std::uint64_t> offsets = {0};
  std::uint64_t cells = 0;
  each_cell([&](Topic, std::int32_t) { ++cells; }, [&] { offsets.push_back(cells); });
  const auto stream_offsets = [offsets](const Sink& sink) { sink(bytes_of(std::span(offsets))); };
  const auto stream_topics = [=](const Sink& sink) {
    each_cell([&](Topic topic, std::int32_t) { put(sink, topic); }, [] {});
  };
  const auto stream_counts = [=](const Sink& sink) {
    each_cell([&](Topic, std::int32_t count) { put(sink, count); }, [] {});
  };
  const auto stream_totals = [this](const Sink& sink) {
    sink(bytes_of(std::span(sampler_.totals())));
  };
  draft.tensors.push_back(
      streamed_tensor<std::uint64_t>("totals", {priors_.alpha.size()}, stream_totals));
  draft.tensors.push_back(
      streamed_tensor<std::uint64_t>("words.offsets", {offsets.size()}, stream_offsets));
  draft.tensors.push_back(streamed_tensor<Topic>("words.topics", {cells}, stream_topics));
  draft.tensors.push_back(streamed_tensor<std::uint32_t>("words.counts", {cells}, stream_counts));
}

void TopicTrainer::add_document_tensors(ModelDraft& draft) const {
  const Grid& grid = sampler_.grid();
  const auto stream_offsets = [&grid](const Sink& sink) {
    std::uint64_t offset = 0;
    put(sink, offset);
    for (const std::uint64_t length : grid.documents().tokens) put(sink, offset += length);
  };
  const auto stream_words = [&grid](const Sink& sink) {
    grid.for_each_token([&](std::size_t, Id word, Topic) { put(sink, word); });
  };
  const auto stream_topics = [&grid](const Sink& sink) {
    grid.for_each_token([&](std::size_t, Id, Topic topic) { put(sink, topic); });
  };
  draft.tensors.push_back(
      streamed_tensor<std::uint64_t>("documents.offsets", {account_.records + 1}, stream_offsets));
  draft.tensors.push_back(streamed_tensor<Id>("documents.words", {tokens_}, stream_words));
  draft.tensors.push_back(streamed_tensor<Topic>("documents.topics", {tokens_}, stream_topics));
}

void TopicTrainer::review(const Monitor& monitor) const {
  if (account_.empty_records > 0) {
    warn(
        monitor,
        "{} of {} documents have no kept word; their rows hold the prior, and are flagged as empty",
        account_.empty_records, account_.records);
  }
  if (account_.records - account_.empty_records == 1) {
    warn(monitor, "the input is one document, and topics need many: put each on a line of its own");
  }
}

}  // namespace firth
