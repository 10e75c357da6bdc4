#include "firth/train.h"

#include "api/run.h"
#include "api/settings.h"
#include "base/fail.h"
#include "base/json.h"
#include "base/option_lists.h"
#include "corpus/scan.h"
#include "embed/defaults.h"
#include "embed/vector_trainer.h"
#include "model/checkpoint.h"
#include "model/word2vec_import.h"
#include "topics/topic_trainer.h"

namespace firth {
namespace {

RunOptions resumed_options(const ModelFile& checkpoint, const Path& path, RunOptions changes) {
  RunOptions run = stored_run_options(checkpoint, path);
  changes.keep_epochs = changes.keep_epochs || run.keep_epochs;
  const OptionList fields = options_of(run);
  const OptionList changed = options_of(changes);
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (const std::string value = changed[i].get(); !value.empty()) fields[i].set(value);
  }
  check_distinct(run.output, path);
  return run;
}

// Checks the options and sets their defaults. Returns the model to start from, or null.
template <class Options>
std::shared_ptr<const ModelFile> settle(Options& options) {
  check(options_of(options));
  auto init = options.init.empty() ? nullptr : open_model(options.init);
  settle_text_options(options, init.get());
  settle_options(options, init.get());
  return init;
}

template <class Options>
Options stored_options(const ModelFile& model) {
  Options options;
  options_from_json(model.section("options"), options_of(options));
  return options;
}

std::unique_ptr<Trainer> restore_trainer(const ModelFile& checkpoint, const Corpus& corpus,
                                         std::size_t threads) {
  if (checkpoint.kind() == kTopicsKind) {
    return std::make_unique<TopicTrainer>(corpus, stored_options<TopicOptions>(checkpoint),
                                          checkpoint, threads);
  }
  auto trainer =
      std::make_unique<VectorTrainer>(corpus, stored_options<WordOptions>(checkpoint), threads);
  trainer->restore(checkpoint);
  return trainer;
}

}  // namespace

VectorModel train_words(const std::vector<Path>& inputs, const WordOptions& options,
                        const RunOptions& run, const Monitor& monitor) {
  WordOptions settled = options;
  auto init = settle(settled);
  Run driver(run, monitor, files_read(inputs, settled), settled.init);

  const Corpus corpus = read_corpus(
      inputs, settled, WordFilter(settled, init ? init->vocabulary() : Vocabulary(), monitor),
      driver.threads(), driver.scratch(), monitor);
  if (!settled.subsample) settled.subsample = default_subsample(corpus);
  VectorTrainer trainer(corpus, settled, driver.threads());
  if (init) trainer.inherit(*init, monitor);
  init.reset();
  return VectorModel(Model(driver.drive(trainer, corpus)));
}

TopicModel train_topics(const std::vector<Path>& inputs, const TopicOptions& options,
                        const RunOptions& run, const Monitor& monitor) {
  check_distinct(run.output, options.init);  // The new model lacks the old documents' rows.
  TopicOptions settled = options;
  auto init = settle(settled);
  Run driver(run, monitor, files_read(inputs, settled), settled.init);

  WordFilter filter(settled, init ? init->vocabulary() : Vocabulary(), monitor);
  if (settled.max_doc_share) {
    filter.limit_record_share(*settled.max_doc_share, 0);
  } else if (settled.tokenizer == Tokenizer::kWords && settled.vocab.empty()) {
    filter.limit_record_share(0.5, 100);  // Among few documents, any word is in a large share.
  }
  const Corpus corpus =
      read_corpus(inputs, settled, filter, driver.threads(), driver.scratch(), monitor);
  TopicTrainer trainer(corpus, settled, driver.threads(), init.get());
  init.reset();
  return TopicModel(Model(driver.drive(trainer, corpus)));
}

Model resume(const Path& checkpoint, const RunOptions& run, const Monitor& monitor) try {
  auto file = open_model(checkpoint);
  const RunOptions resumed = resumed_options(*file, checkpoint, run);
  const Corpus corpus = stored_corpus(*file, checkpoint);
  std::vector<Path> inputs;
  inputs.reserve(corpus.sources.size());
  for (const Source& source : corpus.sources) inputs.emplace_back(source.path);
  Run driver(resumed, monitor, inputs, {}, checkpoint);

  const std::unique_ptr<Trainer> trainer = restore_trainer(*file, corpus, driver.threads());
  file.reset();
  return Model(driver.drive(*trainer, corpus));
} catch (const Json::exception&) {
  fail<DataError>("{} is damaged: its metadata is malformed", checkpoint.string());
}

Account write_vocabulary(const std::vector<Path>& inputs, const Path& output,
                         const TextOptions& options, std::optional<std::int64_t> threads,
                         const Monitor& monitor) {
  const Stopwatch stopwatch;
  TextOptions settled = options;
  check(options_of(settled));
  settle_text_options(settled, nullptr);
  for (const Path& input : files_read(inputs, settled)) check_distinct(output, input);
  check_writable(output);

  const WordFilter filter(settled, {}, monitor);
  Scan scan = scan_text(inputs, settled, checked_threads(threads), nullptr, monitor);
  const Selection selection = filter.select(scan.words);
  write_vocabulary_file(selection.vocabulary, output);
  scan.account.vocabulary = selection.vocabulary.size();
  scan.account.dropped = selection.dropped;
  scan.account.seconds.read = scan.account.seconds.total = stopwatch.seconds();
  return scan.account;
}

VectorModel import_vectors(const Path& input, const Path& output, const Monitor& monitor) {
  check_distinct(output, input);
  if (!output.empty()) check_writable(output);
  return VectorModel(Model(import_word2vec(input, output, default_scratch(output), monitor)));
}

}  // namespace firth
