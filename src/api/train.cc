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

template <class Options>
void check_run(const Options& options, const Resources& resources) {
  if (options.deterministic && resources.group.size() > 1)
    fail<OptionError>("a --deterministic run is for one process; start it without mpirun");
  check_resources(options, resources);
}

// Only the root chooses the words, so the files that say how need be nowhere else.
WordFilter filter_for(const TextOptions& options, const ModelFile* init, const Group& group,
                      const Monitor& monitor) {
  if (group.rank() > 0) return {{}, {}, {}};
  return {options, init != nullptr ? init->vocabulary() : Vocabulary(), monitor};
}

using Saved = std::shared_ptr<const ModelFile>;

template <class Result>
std::optional<Result> run_together(const Group& group, Monitor monitor,
                                   const std::function<Saved(const Monitor&)>& job) {
  if (group.rank() > 0) monitor.on_warning = nullptr;
  Saved saved;
  group.together([&] { saved = job(monitor); });
  return saved ? std::optional(Result(Model(saved))) : std::nullopt;
}

Saved learn_words(const Group& group, const std::vector<Path>& inputs, WordOptions options,
                  const RunOptions& run, const Monitor& monitor) {
  auto init = settle(options);
  Run driver(group, run, monitor, files_read(inputs, options), options.init);
  check_run(options, driver.resources());

  const Corpus corpus =
      read_corpus(inputs, options, filter_for(options, init.get(), group, monitor),
                  Split::kBetweenTokens, driver.reading_place());
  if (!options.subsample) options.subsample = default_subsample(corpus);
  VectorTrainer trainer(corpus, options, driver.resources());
  if (init) trainer.inherit(*init, monitor);
  init.reset();
  return driver.drive(trainer, corpus);
}

Saved learn_topics(const Group& group, const std::vector<Path>& inputs, TopicOptions options,
                   const RunOptions& run, const Monitor& monitor) {
  check_distinct(run.output, options.init);  // The new model lacks the old documents' rows.
  auto init = settle(options);
  Run driver(group, run, monitor, files_read(inputs, options), options.init);
  check_run(options, driver.resources());

  WordFilter filter = filter_for(options, init.get(), group, monitor);
  if (options.max_doc_share) {
    filter.limit_record_share(*options.max_doc_share, 0);
  } else if (options.tokenizer == Tokenizer::kWords && options.vocab.empty()) {
    filter.limit_record_share(0.5, 100);  // Among few documents, any word is in a large share.
  }
  const Corpus corpus =
      read_corpus(inputs, options, filter, Split::kBetweenRecords, driver.reading_place());
  TopicTrainer trainer(corpus, options, driver.resources(), init.get());
  init.reset();
  return driver.drive(trainer, corpus);
}

std::unique_ptr<Trainer> restore_trainer(const ModelFile& checkpoint, const Corpus& corpus,
                                         const Resources& resources) {
  if (checkpoint.kind() == kTopicsKind) {
    const auto options = stored_options<TopicOptions>(checkpoint);
    check_run(options, resources);
    return std::make_unique<TopicTrainer>(corpus, options, checkpoint, resources);
  }
  const auto options = stored_options<WordOptions>(checkpoint);
  check_run(options, resources);
  auto trainer = std::make_unique<VectorTrainer>(corpus, options, resources);
  trainer->restore(checkpoint);
  return trainer;
}

Saved go_on(const Group& group, const Path& checkpoint, const RunOptions& run,
            const Monitor& monitor) try {
  auto file = open_model(checkpoint);
  const RunOptions resumed = resumed_options(*file, checkpoint, run);
  const Split split = file->kind() == kTopicsKind ? Split::kBetweenRecords : Split::kBetweenTokens;
  const Corpus corpus = stored_corpus(*file, checkpoint, split, group);
  std::vector<Path> inputs;
  inputs.reserve(corpus.sources.size());
  for (const Source& source : corpus.sources) inputs.emplace_back(source.path);
  Run driver(group, resumed, monitor, inputs, {}, checkpoint);

  const std::unique_ptr<Trainer> trainer = restore_trainer(*file, corpus, driver.resources());
  file.reset();
  return driver.drive(*trainer, corpus);
} catch (const Json::exception&) {
  fail<DataError>("{} is damaged: its metadata is malformed", checkpoint.string());
}

}  // namespace

std::optional<VectorModel> train_words(const Group& group, const std::vector<Path>& inputs,
                                       const WordOptions& options, const RunOptions& run,
                                       const Monitor& monitor) {
  return run_together<VectorModel>(group, monitor,
                                   std::bind_front(learn_words, group, inputs, options, run));
}

std::optional<TopicModel> train_topics(const Group& group, const std::vector<Path>& inputs,
                                       const TopicOptions& options, const RunOptions& run,
                                       const Monitor& monitor) {
  return run_together<TopicModel>(group, monitor,
                                  std::bind_front(learn_topics, group, inputs, options, run));
}

std::optional<Model> resume(const Group& group, const Path& checkpoint, const RunOptions& run,
                            const Monitor& monitor) {
  return run_together<Model>(group, monitor, std::bind_front(go_on, group, checkpoint, run));
}

VectorModel train_words(const std::vector<Path>& inputs, const WordOptions& options,
                        const RunOptions& run, const Monitor& monitor) {
  return train_words(Group(), inputs, options, run, monitor).value();
}

TopicModel train_topics(const std::vector<Path>& inputs, const TopicOptions& options,
                        const RunOptions& run, const Monitor& monitor) {
  return train_topics(Group(), inputs, options, run, monitor).value();
}

Model resume(const Path& checkpoint, const RunOptions& run, const Monitor& monitor) {
  return resume(Group(), checkpoint, run, monitor).value();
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
  Scan scan = scan_text(whole_input(inputs), settled, checked_threads(threads), nullptr, monitor);
  warn_of_undecodable(scan, settled, monitor);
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
