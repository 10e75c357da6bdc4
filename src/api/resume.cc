#include "api/start.h"
#include "json/json.h"
#include "train/checkpoint.h"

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
std::unique_ptr<Trainer> restore(Options& options, const ModelFile& checkpoint,
                                 const Corpus& corpus, Driver& driver) {
  const Resources& resources = driver.resources();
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

}  // namespace

Saved go_on(const Group& group, const Path& checkpoint, const RunOptions& run,
            const Monitor& monitor) try {
  auto file = open_model(checkpoint);
  const RunOptions resumed = resumed_options(*file, checkpoint, run);
  auto options = options_of_kind(file->kind());
  if (!options) file->fail_damaged("its kind of model is unknown");
  const Corpus corpus = stored_corpus(*file, checkpoint, group);
  std::vector<Path> inputs;
  inputs.reserve(corpus.sources.size());
  for (const InputStamp& source : corpus.sources) inputs.emplace_back(source.path);
  Driver driver(group, resumed, monitor, inputs, {}, checkpoint);

  const std::unique_ptr<Trainer> trainer =
      std::visit([&](auto& own) { return restore(own, *file, corpus, driver); }, *options);
  file.reset();
  return driver.drive(*trainer, corpus);
} catch (const Json::exception&) {
  fail<DataError>("{} is damaged: its metadata is malformed", checkpoint.string());
}

}  // namespace firth
