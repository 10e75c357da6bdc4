// What every kind of training does before its first example.
#pragma once

#include "api/learn.h"
#include "api/settings.h"
#include "base/fail.h"
#include "embed/defaults.h"
#include "embed/vector_trainer.h"
#include "eval/held_out.h"
#include "options/option_lists.h"
#include "topics/defaults.h"
#include "topics/topic_trainer.h"
#include "train/driver.h"

namespace firth {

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
inline TextOptions key_rules(const TextOptions& options) { return options; }
inline TextOptions key_rules(const GraphOptions& /*options*/) { return {}; }
inline TextOptions key_rules(const ItemOptions& options) {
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
  Driver driver;
  WordFilter filter;
};

template <class Options>
ModelSpec plan_subject(const Corpus& corpus, const Options& options, Driver& driver) {
  ModelSpec spec = make_subject(corpus, options, driver.resources().group);
  Footprint footprint = footprint_of(spec, corpus);
  footprint.bytes += held_out_bytes(corpus, spec.kind, options.dim.value());
  driver.plan_memory(footprint);
  return spec;
}

Corpus read_topic_corpus(const Assignment& job, Start<TopicOptions>& start,
                         const TopicOptions& options);

}  // namespace firth
