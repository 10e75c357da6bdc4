#include "compare_topics.h"

#include <algorithm>
#include <set>
#include <sstream>

#include "firth/train.h"
#include "present/json.h"
#include "present/process.h"
#include "present/text.h"

namespace firth::cli {

void take_topic_list(OptionList& list, TopicOptions& options, std::vector<std::int64_t>& counts) {
  Option& topics = *std::ranges::find(list, "topics", &Option::name);
  topics.placeholder = "N[,N...]";
  topics.help += "; with several, train each and compare them";
  topics.set = [&, set = topics.set](std::string_view text) {
    counts.clear();
    std::istringstream numbers{std::string(text) + ","};
    for (std::string number; std::getline(numbers >> std::ws, number, ',');) {
      set(number.substr(0, number.find_last_not_of(' ') + 1));
      counts.push_back(options.topics.value());
    }
    options.topics = std::ranges::max(counts);
  };
}

void show_comparison(const Job& job, const TopicOptions& options,
                     const std::vector<std::int64_t>& counts) {
  const Group world = Group::world();
  std::vector<TopicModel> models;
  {
    Console console(job.quiet || world.rank() > 0);
    Monitor monitor = console.monitor();
    // What is said of the text holds for all its models.
    monitor.on_warning = [said = std::set<std::string>(),
                          warn = monitor.on_warning](const std::string& message) mutable {
      if (said.insert(message).second) warn(message);
    };
    models = compare_topics(world, job.paths(), counts, options, job.run, monitor);
  }
  if (world.rank() > 0) return;

  Json results = Json::array();
  std::string table = "topics  perplexity    NPMI   UMass  exclusivity  model\n";
  for (const TopicModel& model : models) {
    const Coherence mean = mean_coherence(model.score());
    const std::string path = compared_model_path(job.run.output, std::ssize(model.alpha()));
    const auto& held_out = model.account().held_out;
    const Json perplexity = held_out.empty() ? Json() : Json(held_out.at("perplexity"));
    table += fmt::format(
        "{:6}{:>12}{:8.3f}{:8.3f}{:13.3f}  {}\n", model.topics(),
        held_out.empty() ? "unfinished" : fmt::format("{:.1f}", perplexity.get<double>()),
        mean.npmi, mean.umass, mean.exclusivity, printable(path));
    results.push_back({{"topics", model.topics()},
                       {"perplexity", perplexity},
                       {"npmi", mean.npmi},
                       {"umass", mean.umass},
                       {"exclusivity", mean.exclusivity},
                       {"model", path},
                       {"account", model.account()}});
  }
  if (job.json) {
    print_json(stdout, results);
  } else if (!job.quiet) {
    Account read = models[0].account();
    read.log_likelihood.clear();
    read.held_out.clear();
    read.seconds = {};
    print_account(stdout, read);
    fmt::print(
        "\n{}\nLower perplexity predicts better; higher coherence (NPMI, UMass) and exclusivity "
        "read "
        "better.\nThey seldom agree, so look at the topics: firth report MODEL -o report.html\n",
        table);
  }
}

}  // namespace firth::cli
