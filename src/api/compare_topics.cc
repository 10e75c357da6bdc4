#include <set>

#include "api/internals.h"
#include "api/start.h"

namespace firth {
namespace {

std::vector<TopicModel> learn_each(const Assignment& job, TopicOptions options,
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
    return Driver(job.group, run_for(topics), monitor, files_read(job.inputs, options), {});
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

  std::vector<TopicModel> models;
  for (const std::int64_t topics : counts) {
    options.topics = topics;
    options.alpha = alpha;
    settle_options(options, nullptr);
    Driver driver = driver_for(topics, job.monitor);
    driver.plan_memory(footprint_of(options, corpus, driver.resources()));
    TopicTrainer trainer(corpus, options, driver.resources(), nullptr);
    models.emplace_back(Internals::model(driver.drive(trainer, corpus)));
  }
  return models;
}

}  // namespace

Path path_for_topics(const Path& path, std::int64_t topics) {
  if (path.empty()) return {};
  if (!is_replaceable(path)) fail<OptionError>("several --topics need -o to name a file");
  return tagged(path, fmt::format("k{}", topics));
}

std::vector<TopicModel> compare_topics(const std::vector<Path>& inputs,
                                       const std::vector<std::int64_t>& topics,
                                       const TopicOptions& options, const RunOptions& run,
                                       const Monitor& monitor) {
  return learn_each({Group(), inputs, run, monitor}, options, topics);
}

}  // namespace firth
