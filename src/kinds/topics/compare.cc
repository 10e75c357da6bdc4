#include "kinds/topics/compare.h"

#include <set>

#include "kinds/topics/guides.h"
#include "kinds/training.h"
#include "topics/topic_trainer.h"

namespace firth {

Path path_for_topics(const Path& path, std::int64_t topics) {
  if (path.empty()) return {};
  if (!is_replaceable(path)) fail<OptionError>("several --topics need -o to name a file");
  return tagged(path, fmt::format("k{}", topics));
}

std::vector<std::shared_ptr<const ModelFile>> train_for_each_count(
    const Group& group, const std::vector<Path>& inputs, std::span<const std::int64_t> counts,
    TopicOptions options, const RunOptions& run, const Monitor& monitor) {
  if (counts.empty() || std::set(counts.begin(), counts.end()).size() < counts.size())
    fail<OptionError>("--topics must list different numbers");
  if (!options.init.empty())
    fail<OptionError>("--init has its number of topics; leave --topics out");
  if (!options.names.empty())
    fail<OptionError>("--names is for one model; name the topics of the one that you choose");
  options.hold_out = true;
  const Kind& kind = kind_for(options);
  const auto run_for = [&](std::int64_t topics) {
    RunOptions own = run;
    for (Path* path : {&own.output, &own.checkpoint}) *path = path_for_topics(*path, topics);
    return own;
  };
  const auto prepare = [&](std::int64_t topics, const Monitor& told) {
    options.topics = topics;
    return Training(group, inputs, options, run_for(topics), told);
  };
  for (const std::int64_t topics : counts) prepare(topics, {});  // Whatever can fail, fails now.

  Training largest = prepare(std::ranges::max(counts), monitor);
  Corpus corpus = largest.read();
  if (const std::vector<Seed> seeds = guides_of(corpus)->seeds; !seeds.empty())
    check_seeded_topics(seeds.back().topic + 1, std::ranges::min(counts));
  options.clean = std::get<TopicOptions>(largest.options).clean;
  corpus.account.seconds.total = corpus.account.seconds.read;
  largest.driver.reserve_memory(
      footprint_of({.topics = static_cast<std::size_t>(std::ranges::max(counts))}, corpus,
                   largest.driver.resources()));

  std::vector<std::shared_ptr<const ModelFile>> models;
  for (const std::int64_t topics : counts) {
    Training training = prepare(topics, monitor);
    Driver& driver = training.driver;
    const auto trainer = kind.make_trainer(training.options, trainer_request(corpus, driver));
    models.push_back(driver.run(*trainer, corpus,
                                header_of(training.options, corpus, driver.resources().threads)));
  }
  std::erase(models, nullptr);
  return models;
}

}  // namespace firth
