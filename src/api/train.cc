#include "firth/train.h"

#include "api/internals.h"
#include "api/learn.h"

namespace firth {
namespace {

std::optional<Model> run_together(const Group& group, Monitor monitor,
                                  const std::function<Saved(const Monitor&)>& job) {
  if (group.rank() > 0) monitor.on_warning = nullptr;
  Saved saved;
  group.together([&] { saved = job(monitor); });
  return saved ? std::optional(Internals::model(saved)) : std::nullopt;
}

std::optional<Model> learn_together(const Assignment& job, const ModelOptions& options) {
  return run_together(job.group, job.monitor, [&](const Monitor& own) {
    const Assignment of_rank = {job.group, job.inputs, job.run, own, job.forecast};
    return std::visit([&](const auto& of_kind) { return learn(of_rank, of_kind); }, options);
  });
}

}  // namespace

std::optional<Model> train(const Group& group, const std::vector<Path>& inputs,
                           const ModelOptions& options, const RunOptions& run,
                           const Monitor& monitor) {
  return learn_together({group, inputs, run, monitor}, options);
}

Forecast dry_run(const Group& group, const std::vector<Path>& inputs, const ModelOptions& options,
                 const RunOptions& run, const Monitor& monitor) {
  Forecast forecast;
  learn_together({group, inputs, run, monitor, &forecast}, options);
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

std::optional<Model> resume(const Group& group, const Path& checkpoint, const RunOptions& run,
                            const Monitor& monitor) {
  return run_together(group, monitor, std::bind_front(go_on, group, checkpoint, run));
}

Model resume(const Path& checkpoint, const RunOptions& run, const Monitor& monitor) {
  return resume(Group(), checkpoint, run, monitor).value();
}

}  // namespace firth
