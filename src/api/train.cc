#include "firth/train.h"

#include "api/learn.h"
#include "api/settings.h"
#include "base/option_lists.h"
#include "base/stopwatch.h"
#include "corpus/corpus.h"
#include "corpus/scan.h"
#include "model/vector_import.h"

namespace firth {
namespace {

template <class Result>
std::optional<Result> run_together(const Group& group, Monitor monitor,
                                   const std::function<Saved(const Monitor&)>& job) {
  if (group.rank() > 0) monitor.on_warning = nullptr;
  Saved saved;
  group.together([&] { saved = job(monitor); });
  return saved ? std::optional(Result(Model(saved))) : std::nullopt;
}

template <class Result, class Options>
std::optional<Result> train(const Group& group, const std::vector<Path>& inputs,
                            const Options& options, const RunOptions& run, const Monitor& monitor) {
  return run_together<Result>(group, monitor, [&](const Monitor& own) {
    return learn({group, inputs, run, own}, options);
  });
}

}  // namespace

std::optional<VectorModel> train_words(const Group& group, const std::vector<Path>& inputs,
                                       const WordOptions& options, const RunOptions& run,
                                       const Monitor& monitor) {
  return train<VectorModel>(group, inputs, options, run, monitor);
}

VectorModel train_words(const std::vector<Path>& inputs, const WordOptions& options,
                        const RunOptions& run, const Monitor& monitor) {
  return train_words(Group(), inputs, options, run, monitor).value();
}

std::optional<DocModel> train_docs(const Group& group, const std::vector<Path>& inputs,
                                   const DocOptions& options, const RunOptions& run,
                                   const Monitor& monitor) {
  return train<DocModel>(group, inputs, options, run, monitor);
}

DocModel train_docs(const std::vector<Path>& inputs, const DocOptions& options,
                    const RunOptions& run, const Monitor& monitor) {
  return train_docs(Group(), inputs, options, run, monitor).value();
}

std::optional<VectorModel> train_graph(const Group& group, const std::vector<Path>& inputs,
                                       const GraphOptions& options, const RunOptions& run,
                                       const Monitor& monitor) {
  return train<VectorModel>(group, inputs, options, run, monitor);
}

VectorModel train_graph(const std::vector<Path>& inputs, const GraphOptions& options,
                        const RunOptions& run, const Monitor& monitor) {
  return train_graph(Group(), inputs, options, run, monitor).value();
}

std::optional<VectorModel> train_items(const Group& group, const std::vector<Path>& inputs,
                                       const ItemOptions& options, const RunOptions& run,
                                       const Monitor& monitor) {
  return train<VectorModel>(group, inputs, options, run, monitor);
}

VectorModel train_items(const std::vector<Path>& inputs, const ItemOptions& options,
                        const RunOptions& run, const Monitor& monitor) {
  return train_items(Group(), inputs, options, run, monitor).value();
}

std::optional<TopicModel> train_topics(const Group& group, const std::vector<Path>& inputs,
                                       const TopicOptions& options, const RunOptions& run,
                                       const Monitor& monitor) {
  return train<TopicModel>(group, inputs, options, run, monitor);
}

TopicModel train_topics(const std::vector<Path>& inputs, const TopicOptions& options,
                        const RunOptions& run, const Monitor& monitor) {
  return train_topics(Group(), inputs, options, run, monitor).value();
}

std::vector<TopicModel> compare_topics(const std::vector<Path>& inputs,
                                       const std::vector<std::int64_t>& topics,
                                       const TopicOptions& options, const RunOptions& run,
                                       const Monitor& monitor) {
  std::vector<TopicModel> models;
  for (const Saved& saved : learn_each({Group(), inputs, run, monitor}, options, topics))
    models.emplace_back(Model(saved));
  return models;
}

std::optional<Model> resume(const Group& group, const Path& checkpoint, const RunOptions& run,
                            const Monitor& monitor) {
  return run_together<Model>(group, monitor, std::bind_front(go_on, group, checkpoint, run));
}

Model resume(const Path& checkpoint, const RunOptions& run, const Monitor& monitor) {
  return resume(Group(), checkpoint, run, monitor).value();
}

Forecast dry_run(const std::vector<Path>& inputs, const ModelOptions& options,
                 const RunOptions& run, const Monitor& monitor, const Group& group) {
  Forecast forecast;
  run_together<Model>(group, monitor, [&](const Monitor& own) {
    const Assignment job = {group, inputs, run, own, &forecast};
    return std::visit([&](const auto& of_kind) { return learn(job, of_kind); }, options);
  });
  return forecast;
}

Account write_vocabulary(const std::vector<Path>& inputs, const Path& output,
                         const TextOptions& options, std::optional<std::int64_t> threads,
                         const Monitor& monitor) {
  const Stopwatch stopwatch;
  TextOptions settled = options;
  check(options_of(settled));
  settle_input(inputs, settled, true);
  settle_text_options(settled, nullptr);
  for (const Path& input : files_read(inputs, settled)) check_distinct(output, input);
  check_writable(output);

  const WordFilter filter(settled, {}, monitor);
  const std::size_t workers = checked_threads(threads);
  Account account;
  if (settled.phrases) {  // Only these need the text kept.
    const Corpus corpus = read_corpus(inputs, settled, filter, Split::kBetweenTokens,
                                      {workers, default_scratch(output), monitor});
    write_vocabulary_file(corpus.vocabulary, output);
    account = corpus.account;
  } else {
    InputPart part = whole_input(inputs, settled);
    part.split = Split::kBetweenTokens;
    const Scan scan = scan_text(part, settled, workers, nullptr, monitor);
    warn_of_oddities(scan, settled, monitor);
    const Selection selection = filter.select(scan.words);
    write_vocabulary_file(selection.vocabulary, output);
    account = scan.account;
    account.vocabulary = selection.vocabulary.size();
    account.dropped = selection.dropped;
  }
  account.seconds.read = account.seconds.total = stopwatch.seconds();
  return account;
}

VectorModel import_vectors(const Path& input, const Path& output, const Monitor& monitor) {
  check_distinct(output, input);
  if (!output.empty()) check_writable(output);
  return VectorModel(Model(import_vector_file(input, output, default_scratch(output), monitor)));
}

}  // namespace firth
