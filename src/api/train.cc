#include "firth/train.h"

#include "io/lent_file.h"
#include "kinds/topics/compare.h"
#include "kinds/topics/further.h"
#include "kinds/training.h"
#include "model/internals.h"

namespace firth {
namespace {

// Only the root warns, and a failure on one rank is thrown on all.
template <class Job>
std::optional<Model> run_on_ranks(const Group& group, Monitor monitor, const Job& job) {
  if (group.rank() > 0) monitor.on_warning = nullptr;
  std::shared_ptr<const ModelFile> saved;
  group.together([&] { saved = job(monitor); });
  return saved ? std::optional(Internals::model(saved)) : std::nullopt;
}

}  // namespace

RecordInput::RecordInput(std::string_view name, std::unique_ptr<RecordSource> source) {
  const auto lent = std::make_shared<LentFile>(std::move(source), name);
  path_ = {lent, &lent->path()};
}

std::optional<Model> train(const Group& group, const std::vector<Path>& inputs,
                           const ModelOptions& options, const RunOptions& run,
                           const Monitor& monitor) {
  return run_on_ranks(group, monitor, [&](const Monitor& own) {
    return train_model({group, inputs, options, run, own});
  });
}

Forecast dry_run(const Group& group, const std::vector<Path>& inputs, const ModelOptions& options,
                 const RunOptions& run, const Monitor& monitor) {
  Forecast forecast;
  run_on_ranks(group, monitor, [&](const Monitor& own) {
    return train_model({group, inputs, options, run, own}, &forecast);
  });
  return forecast;
}

VectorModel train_words(const std::vector<Path>& inputs, const WordOptions& options,
                        const RunOptions& run, const Monitor& monitor) {
  return VectorModel(train(Group(), inputs, options, run, monitor).value());
}

DocModel train_docs(const std::vector<Path>& inputs, const DocOptions& options,
                    const RunOptions& run, const Monitor& monitor) {
  return DocModel(train(Group(), inputs, options, run, monitor).value());
}

VectorModel train_graph(const std::vector<Path>& inputs, const GraphOptions& options,
                        const RunOptions& run, const Monitor& monitor) {
  return VectorModel(train(Group(), inputs, options, run, monitor).value());
}

VectorModel train_items(const std::vector<Path>& inputs, const ItemOptions& options,
                        const RunOptions& run, const Monitor& monitor) {
  return VectorModel(train(Group(), inputs, options, run, monitor).value());
}

TopicModel train_topics(const std::vector<Path>& inputs, const TopicOptions& options,
                        const RunOptions& run, const Monitor& monitor) {
  return TopicModel(train(Group(), inputs, options, run, monitor).value());
}

Classifier train_classifier(const std::vector<Path>& inputs, const ClassifierOptions& options,
                            const RunOptions& run, const Monitor& monitor) {
  return Classifier(train(Group(), inputs, options, run, monitor).value());
}

std::vector<TopicModel> compare_topics(const std::vector<Path>& inputs,
                                       const std::vector<std::int64_t>& topics,
                                       const TopicOptions& options, const RunOptions& run,
                                       const Monitor& monitor) {
  return compare_topics(Group(), inputs, topics, options, run, monitor);
}

std::vector<TopicModel> compare_topics(const Group& group, const std::vector<Path>& inputs,
                                       const std::vector<std::int64_t>& topics,
                                       const TopicOptions& options, const RunOptions& run,
                                       const Monitor& monitor) {
  std::vector<TopicModel> models;
  run_on_ranks(group, monitor, [&](const Monitor& own) {
    for (const auto& file : train_for_each_count(group, inputs, topics, options, run, own))
      models.emplace_back(Internals::model(file));
    return nullptr;
  });
  return models;
}

std::optional<Model> resume_topics(const Group& group, const Path& model, std::int64_t sweeps,
                                   const RunOptions& run, const Monitor& monitor) {
  return run_on_ranks(group, monitor, std::bind_front(sample_further, group, model, sweeps, run));
}

TopicModel resume_topics(const Path& model, std::int64_t sweeps, const RunOptions& run,
                         const Monitor& monitor) {
  return TopicModel(resume_topics(Group(), model, sweeps, run, monitor).value());
}

std::optional<Model> resume(const Group& group, const Path& checkpoint, const RunOptions& run,
                            const Monitor& monitor) {
  return run_on_ranks(group, monitor, std::bind_front(resume_model, group, checkpoint, run));
}

Model load_copy(const Path& path) { return Internals::model(private_copy(*open_model(path))); }

Model resume(const Path& checkpoint, const RunOptions& run, const Monitor& monitor) {
  return resume(Group(), checkpoint, run, monitor).value();
}

}  // namespace firth
