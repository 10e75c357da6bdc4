#include "api/learn.h"

#include <set>

#include "api/run.h"
#include "api/settings.h"
#include "base/fail.h"
#include "base/json.h"
#include "base/option_lists.h"
#include "corpus/doc_corpus.h"
#include "corpus/graph_corpus.h"
#include "corpus/item_corpus.h"
#include "embed/defaults.h"
#include "embed/vector_trainer.h"
#include "model/checkpoint.h"
#include "query/held_out.h"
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

template <class Options>
void check_run(const Options& options, const Resources& resources) {
  if (options.deterministic && resources.group.size() > 1)
    fail<OptionError>("a --deterministic run is for one process; start it without mpirun");
  if (options.deterministic && resources.placement == Placement::kColumns)
    fail<OptionError>("--deterministic cannot use --placement columns");
  if (options.deterministic && resources.device)
    fail<OptionError>("a GPU's warps race, so a --deterministic run needs --device cpu");
  check_resources(options, resources);
}

// How the keys are chosen. Ids are kept exactly as they are written.
TextOptions key_rules(const TextOptions& options) { return options; }
TextOptions key_rules(const GraphOptions& /*options*/) { return {}; }
TextOptions key_rules(const ItemOptions& options) {
  return {.min_count = options.min_count, .max_vocab = options.max_vocab};
}

// All that can be checked before the input is read. It sets the options' defaults.
template <class Options>
struct Start {
  Start(const Assignment& job, Options& options)
      : init(settle(job.inputs, options)),
        driver(job.group, job.run, job.monitor, files_read(job.inputs, key_rules(options)),
               options.init),
        // Only the root chooses the keys, so the files that say how need be nowhere else.
        filter(job.group.rank() > 0 ? TextOptions() : key_rules(options),
               job.group.rank() > 0 || !init ? Vocabulary() : init->words().vocabulary(),
               job.monitor) {
    check_run(options, driver.resources());
    if (init) filter.inherited_phrases = init->lexicon().phrases;
  }

  Saved finish(const Assignment& job, Trainer& trainer, const Corpus& corpus) {
    init.reset();
    if (job.forecast == nullptr) return driver.drive(trainer, corpus);
    *job.forecast = driver.forecast(trainer, corpus);
    return nullptr;
  }

  static Saved settle(std::span<const Path> inputs, Options& options) {
    check(options_of(options));
    Saved model = options.init.empty() ? nullptr : open_model(options.init);
    if constexpr (std::is_base_of_v<TextOptions, Options>) {
      settle_input(inputs, options, std::is_same_v<Options, TopicOptions>);
      settle_text_options(options, model.get());
    }
    settle_options(options, model.get());
    return model;
  }

  Saved init;  // The model to start from, or null.
  Run driver;
  WordFilter filter;
};

template <class Options>
Subject plan_subject(const Corpus& corpus, const Options& options, Run& driver) {
  Subject subject = make_subject(corpus, options, driver.resources().group);
  Footprint footprint = footprint_of(subject, corpus);
  footprint.bytes += held_out_bytes(corpus, subject.kind, options.dim.value());
  driver.plan_memory(footprint);
  return subject;
}

template <class Options>
Saved learn_vectors(Start<Options>& start, const Corpus& corpus, Options& options,
                    const Assignment& job) {
  start.filter = {{}, {}, {}};
  fit_options(options, corpus);
  VectorTrainer trainer(corpus, plan_subject(corpus, options, start.driver),
                        start.driver.resources());
  if (start.init) trainer.inherit(*start.init, job.monitor);
  if (start.init && !corpus.held_out.empty())
    warn(job.monitor, "the held-out scores are too high if the --init model has seen those rows");
  return start.finish(job, trainer, corpus);
}

Corpus read_topic_corpus(const Assignment& job, Start<TopicOptions>& start,
                         const TopicOptions& options) {
  if (options.max_doc_share) {
    start.filter.limit_record_share(*options.max_doc_share, 0);
  } else if (options.tokenizer == Tokenizer::kWords && options.vocab.empty()) {
    // Among few documents, any word is in a large share.
    start.filter.limit_record_share(0.5, 100);
  }
  Corpus corpus = read_for_topics(job.inputs, options, start.filter, start.driver.reading_place());
  // New documents may be counted ones, and later texts must still be joined as the old were.
  if (start.init && corpus.phrases.empty()) corpus.phrases = start.init->phrase_text();
  return corpus;
}

// Trainers rely on every default being set, as it is in a sound checkpoint.
template <class Options>
bool is_settled(Options options) {
  const Json stored = options_to_json(options_of(options));
  settle_options(options, nullptr);
  if constexpr (std::is_same_v<Options, GraphOptions>) {
    if (options.method == GraphMethod::kLine && !options.edge_samples) return false;
  }
  return options.subsample && options_to_json(options_of(options)) == stored;
}

bool is_settled(const TopicOptions& options) { return options.topics.has_value(); }

template <class Options>
std::unique_ptr<Trainer> restore_as(const ModelFile& checkpoint, const Corpus& corpus,
                                    Run& driver) {
  const Resources& resources = driver.resources();
  Options options;
  options_from_json(checkpoint.section("options"), options_of(options));
  if (!is_settled(options)) checkpoint.fail_damaged("its options are incomplete");
  check_run(options, resources);
  if constexpr (std::is_same_v<Options, TopicOptions>) {
    driver.plan_memory(footprint_of(options, corpus, resources));
    return std::make_unique<TopicTrainer>(corpus, options, checkpoint, resources);
  } else {
    auto trainer =
        std::make_unique<VectorTrainer>(corpus, plan_subject(corpus, options, driver), resources);
    trainer->restore(checkpoint);
    return trainer;
  }
}

std::unique_ptr<Trainer> restore_trainer(const ModelFile& checkpoint, const Corpus& corpus,
                                         Run& driver) {
  const std::string& kind = checkpoint.kind();
  const auto restore = kind == kTopicsKind  ? restore_as<TopicOptions>
                       : kind == kDocsKind  ? restore_as<DocOptions>
                       : kind == kGraphKind ? restore_as<GraphOptions>
                       : kind == kItemsKind ? restore_as<ItemOptions>
                                            : restore_as<WordOptions>;
  return restore(checkpoint, corpus, driver);
}

}  // namespace

Saved learn(const Assignment& job, WordOptions options) {
  Start start(job, options);
  const Corpus corpus = read_corpus(job.inputs, options, start.filter, Split::kBetweenTokens,
                                    start.driver.reading_place());
  return learn_vectors(start, corpus, options, job);
}

Saved learn(const Assignment& job, DocOptions options) {
  Start start(job, options);
  const Corpus corpus = read_docs(job.inputs, options, start.filter,
                                  start.init ? start.init->keys().vocabulary() : Vocabulary(),
                                  start.driver.reading_place());
  return learn_vectors(start, corpus, options, job);
}

Saved learn(const Assignment& job, GraphOptions options) {
  Start start(job, options);
  const Corpus corpus = read_graph(job.inputs, options, start.filter, start.driver.reading_place());
  return learn_vectors(start, corpus, options, job);
}

Saved learn(const Assignment& job, ItemOptions options) {
  Start start(job, options);
  const double gap = parse_interval("gap", options.gap, false).seconds;
  const Corpus corpus =
      read_items(job.inputs, options, gap, start.filter, start.driver.reading_place());
  return learn_vectors(start, corpus, options, job);
}

Saved learn(const Assignment& job, TopicOptions options) {
  check_distinct(job.run.output, options.init);  // The new model lacks the old documents' rows.
  Start start(job, options);
  const Corpus corpus = read_topic_corpus(job, start, options);
  start.driver.plan_memory(footprint_of(options, corpus, start.driver.resources()));
  TopicTrainer trainer(corpus, options, start.driver.resources(), start.init.get());
  return start.finish(job, trainer, corpus);
}

Path path_for_topics(const Path& path, std::int64_t topics) {
  if (path.empty()) return {};
  if (!is_replaceable(path)) fail<OptionError>("several --topics need -o to name a file");
  return Path(path).replace_extension(fmt::format(".k{}{}", topics, path.extension().string()));
}

std::vector<Saved> learn_each(const Assignment& job, TopicOptions options,
                              std::span<const std::int64_t> counts) {
  if (counts.empty() || std::set(counts.begin(), counts.end()).size() < counts.size())
    fail<OptionError>("--topics must list different numbers");
  if (!options.init.empty())
    fail<OptionError>("--init has its number of topics; leave --topics out");
  options.hold_out = true;
  const auto run_for = [&](std::int64_t topics) {
    RunOptions run = job.run;
    for (Path* path : {&run.output, &run.checkpoint}) *path = path_for_topics(*path, topics);
    return run;
  };
  const auto driver_for = [&](std::int64_t topics, const Monitor& monitor) {
    return Run(job.group, run_for(topics), monitor, files_read(job.inputs, options), {});
  };
  for (const std::int64_t topics : counts) {  // Whatever can fail for any of them fails now.
    options.topics = topics;
    check(options_of(options));
    driver_for(topics, {});
  }

  const std::optional<double> alpha = options.alpha;
  options.topics = std::ranges::max(counts);
  const RunOptions first = run_for(counts[0]);
  Start start({job.group, job.inputs, first, job.monitor}, options);
  Corpus corpus = read_topic_corpus(job, start, options);
  corpus.account.seconds.total = corpus.account.seconds.read;
  start.driver.plan_memory(footprint_of(options, corpus, start.driver.resources()));

  std::vector<Saved> models;
  for (const std::int64_t topics : counts) {
    options.topics = topics;
    options.alpha = alpha;
    settle_options(options, nullptr);
    Run driver = driver_for(topics, job.monitor);
    driver.plan_memory(footprint_of(options, corpus, driver.resources()));
    TopicTrainer trainer(corpus, options, driver.resources(), nullptr);
    models.push_back(driver.drive(trainer, corpus));
  }
  return models;
}

Saved go_on(const Group& group, const Path& checkpoint, const RunOptions& run,
            const Monitor& monitor) try {
  auto file = open_model(checkpoint);
  const RunOptions resumed = resumed_options(*file, checkpoint, run);
  const Corpus corpus = stored_corpus(*file, checkpoint, group);
  std::vector<Path> inputs;
  inputs.reserve(corpus.sources.size());
  for (const Source& source : corpus.sources) inputs.emplace_back(source.path);
  Run driver(group, resumed, monitor, inputs, {}, checkpoint);

  const std::unique_ptr<Trainer> trainer = restore_trainer(*file, corpus, driver);
  file.reset();
  return driver.drive(*trainer, corpus);
} catch (const Json::exception&) {
  fail<DataError>("{} is damaged: its metadata is malformed", checkpoint.string());
}

}  // namespace firth
