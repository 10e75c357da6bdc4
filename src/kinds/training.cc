#include "kinds/training.h"

#include "base/fail.h"
#include "base/interruption.h"
#include "corpus/document_ids.h"
#include "formats/labels.h"
#include "json/json.h"
#include "kinds/text_options.h"
#include "text/word_breaker.h"
#include "train/checkpoint.h"

namespace firth {
namespace {

// A classifier takes fastText's labels out of its texts. To any other model they are words.
void warn_of_labels(const Vocabulary& words, const Monitor& monitor) {
  for (Id word = 0; word < words.size(); ++word) {
    if (!words.keys[word].starts_with(kLabelPrefix)) continue;
    warn(monitor,
         "labels such as {} are trained as words; remove them, or train a classifier to predict "
         "them",
         excerpt(words.keys[word]));
    return;
  }
}

std::optional<std::int64_t> tokenizer_version_for(const TextOptions& options,
                                                  const ModelFile* init) {
  if (options.tokenizer != Tokenizer::kWords) return std::nullopt;
  const bool inherits = init != nullptr && init->tokenizer() == Tokenizer::kWords;
  return inherits ? init->tokenizer_version() : kTokenizerVersion;
}

// The first release does not stem. It ignores the tokeniser's version, and would never meet a word
// that only a later version gives.
int format_version_for(const TextOptions& options, const Vocabulary& words) {
  if (!options.stemmer.empty()) return 2;
  for (std::size_t id = 0; id < words.size() && options.tokenizer_version > 1; ++id) {
    if (!is_ascii(words.keys[id]) && fold(words.keys[id]) != words.keys[id]) return 2;
  }
  return 1;
}

std::string names_of(std::span<const Path> inputs) {
  return printable(inputs[0].string()) + (inputs.size() > 1 ? " and the other inputs" : "");
}

// Sets the defaults that need no input. Returns the model to start from, or null.
std::shared_ptr<const ModelFile> resolve_options(const Kind& kind, ModelOptions& options,
                                                 std::span<const Path> inputs,
                                                 const RunOptions& run, const Monitor& monitor) {
  check(kind.flags(options));
  kind.prepare_options(options);
  kind.suit_run(options, run, monitor);
  const Path& path = options_as<StartOptions>(options)->init;
  auto init = path.empty() ? nullptr : open_model(path);
  if (auto* const text = options_as<TextOptions>(options)) {
    resolve_input_format(inputs, *text, kind.info.input == InputType::kTextsOrCounts);
    resolve_text_defaults(*text, init.get());
    text->tokenizer_version = tokenizer_version_for(*text, init.get());
  }
  kind.resolve_defaults(options, init.get());
  return init;
}

void check_run(const ModelOptions& options, const RunOptions& run, const Resources& resources) {
  if (options_as<const StartOptions>(options)->deterministic) {
    if (resources.group.size() > 1)
      fail<OptionError>("a --deterministic run is for one process; start it without mpirun");
    if (resources.placement == Placement::kColumns)
      fail<OptionError>("--deterministic cannot use --placement columns");
    if (run.device == Device::kCuda)
      fail<OptionError>("a GPU's warps race, so a --deterministic run needs --device cpu");
  }
  kind_of(options).check_run(options, run, resources);
}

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

}  // namespace

Training::Training(const Group& group, const std::vector<Path>& input_paths, ModelOptions given,
                   const RunOptions& run, const Monitor& monitor)
    : inputs(input_paths),
      kind(kind_of(given)),
      options(std::move(given)),
      init(resolve_options(kind, options, inputs, run, monitor)),
      driver(group, run, monitor, files_read(inputs, kind.key_rules(options)),
             options_as<StartOptions>(options)->init) {
  check_run(options, run, driver.resources());
  driver.open_device();
}

Corpus Training::read() {
  // Only the root chooses the keys, so the files that say how need be nowhere else.
  const bool chooses = driver.resources().group.rank() == 0;
  TextOptions rules = kind.key_rules(options);
  if (!chooses) rules.vocab = rules.stop_words = "";
  WordFilter filter(rules, chooses && init ? init->words().vocabulary() : Vocabulary(),
                    driver.monitor());
  if (init) filter.inherited_phrases = init->lexicon().phrases;
  const Interruption deadline([this] { driver.check_time_while_reading(); });
  try {
    return kind.read(options, {inputs, filter, init.get(), driver.read_context(),
                               driver.resources().device != nullptr});
  } catch (const TooManyDocuments& error) {
    fail<MemoryError>("{}: {}", names_of(inputs), error.what());
  } catch (const std::bad_alloc&) {
    fail<MemoryError>("out of memory while reading {}, which has too many distinct keys{}",
                      names_of(inputs),
                      kind.key_rules(options).tokenizer
                          ? advice(" or documents; see --max-vocab and --max-tokens")
                          : " or rows");
  }
}

ModelHeader header_of(ModelOptions options, const Corpus& corpus, std::size_t threads) {
  const Kind& kind = kind_of(options);
  return {kind.info, json_text(options_to_json(recorded_options(options))),
          [&kind, &corpus, threads](const ModelFile& model) {
            return kind.use_held_out(model, corpus, threads);
          },
          format_version_for(kind.key_rules(options), corpus.vocabulary)};
}

TrainerRequest trainer_request(const Corpus& corpus, Driver& driver) {
  return {corpus, driver.resources(), driver.monitor(),
          std::bind_front(&Driver::reserve_memory, &driver)};
}

std::shared_ptr<const ModelFile> train_model(Training training, Forecast* forecast) {
  Driver& driver = training.driver;
  if (forecast == nullptr) driver.lock_checkpoint();
  const Corpus corpus = training.read();
  if (training.kind.key_rules(training.options).tokenizer)
    warn_of_labels(corpus.vocabulary, driver.monitor());
  TrainerRequest request = trainer_request(corpus, driver);
  request.init = training.init.get();
  std::unique_ptr<Trainer> trainer;
  try {
    trainer = training.kind.make_trainer(training.options, request);
  } catch (const MemoryError& error) {
    if (corpus.records <= corpus.tokens()) throw;
    fail<MemoryError>("{}: {} records, mostly empty, are each a document; {}",
                      names_of(training.inputs), corpus.records, MarkedMessage::of(error).text);
  }
  training.init.reset();
  const ModelHeader header = header_of(training.options, corpus, driver.resources().threads);
  if (forecast != nullptr) {
    *forecast = driver.forecast(*trainer, corpus, header);
    return nullptr;
  }
  auto model = driver.run(*trainer, corpus, header);
  if (model && model->account().finished) training.kind.review(*model, driver.monitor());
  return model;
}

std::shared_ptr<const ModelFile> resume_model(const Group& group, const Path& checkpoint,
                                              const RunOptions& run, const Monitor& monitor) {
  auto file = open_model(checkpoint);
  ModelOptions options = stored_options(*file);
  return resume_checkpoint(group, std::move(file), std::move(options), run, monitor);
}

std::shared_ptr<const ModelFile> resume_checkpoint(const Group& group,
                                                   std::shared_ptr<const ModelFile> file,
                                                   ModelOptions options, const RunOptions& run,
                                                   const Monitor& monitor) {
  const Path checkpoint = file->name();
  try {
    const Kind& kind = kind_of(*file);
    const RunOptions resumed = resumed_options(*file, checkpoint, run);
    const Path scratch =
        resumed.scratch.empty() ? default_scratch(resumed.output) : resumed.scratch;
    const Corpus corpus = stored_corpus(*file, checkpoint, kind.text_split(), group, scratch);
    std::vector<Path> inputs;
    inputs.reserve(corpus.sources.size());
    for (const InputStamp& source : corpus.sources) inputs.emplace_back(source.path);
    Driver driver(group, resumed, monitor, inputs, {}, checkpoint);
    driver.lock_checkpoint();
    return continue_training(std::move(file), std::move(options), corpus, resumed, driver);
  } catch (const Json::exception&) {
    fail<DataError>("{} is damaged: its metadata is malformed", checkpoint.string());
  }
}

std::shared_ptr<const ModelFile> continue_training(std::shared_ptr<const ModelFile> file,
                                                   ModelOptions options, const Corpus& corpus,
                                                   const RunOptions& run, Driver& driver) {
  const Kind& kind = kind_of(options);
  kind.resolve_defaults(options, nullptr);
  check_run(options, run, driver.resources());
  driver.open_device();
  TrainerRequest request = trainer_request(corpus, driver);
  request.checkpoint = file.get();
  std::unique_ptr<Trainer> trainer;
  try {
    trainer = kind.make_trainer(options, request);
  } catch (const std::bad_optional_access&) {
    file->fail_damaged("its options are incomplete");
  }
  file.reset();
  return driver.run(*trainer, corpus, header_of(options, corpus, driver.resources().threads));
}

}  // namespace firth
