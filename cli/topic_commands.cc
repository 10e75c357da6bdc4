#include "commands.h"
#include "firth/topics.h"
#include "present/flags.h"
#include "present/json.h"
#include "present/models.h"
#include "present/process.h"
#include "present/text.h"
#include "print.h"

namespace firth::cli {
namespace {

struct Topics {
  std::string path;
  Path names_file;
  Path output;
  Path compare;
  std::int64_t top = 10;
  bool json = false;

  static Json words_json(const std::vector<TopicWord>& words) {
    Json list = Json::array();
    for (const TopicWord& word : words)
      list.push_back({{"key", word.key}, {"probability", word.probability}});
    return list;
  }

  static std::string title(std::size_t topic, const std::string& name) {
    return name.empty() ? fmt::to_string(topic) : fmt::format("{} ({})", topic, printable(name));
  }

  TopicModel open() const {
    if (!output.empty() && names_file.empty())
      fail<OptionError>("--output saves the model with its --names; give those too");
    TopicModel model(verified_model(path));
    if (names_file.empty()) return model;
    check_keeps(output, names_file);
    return named_from(model, names_file, warnings_only());
  }

  void run() const {
    const TopicModel model = open();
    if (!output.empty()) model.save(output);
    const std::optional<TopicModel> other =
        compare.empty() ? std::nullopt : std::optional(TopicModel(compare));
    const std::vector<TopicMatch> matches = other ? model.match(*other) : std::vector<TopicMatch>();
    const std::vector<TopicSummary> summaries = model.summarize(top);
    const std::vector<TopicSummary> others = other ? other->summarize(top) : summaries;
    const std::vector<std::string> names = model.names();
    const std::vector<std::string> other_names = other.value_or(model).names();
    const std::span<const double> alpha = model.alpha();

    Json results = Json::array();
    std::string text;
    for (std::size_t k = 0; k < summaries.size(); ++k) {
      const TopicSummary& topic = summaries[k];
      Json& result = results.emplace_back(Json{{"topic", k},
                                               {"share", topic.share},
                                               {"alpha", alpha[k]},
                                               {"frequent", words_json(topic.frequent)},
                                               {"distinctive", words_json(topic.distinctive)}});
      text += fmt::format("topic {:<5}{:5.1f}%  ", k, 100 * topic.share);
      if (!names[k].empty()) {
        result["name"] = names[k];
        text += fmt::format("{}\n{:19}", printable(names[k]), "");
      }
      text += fmt::format("frequent     {}\n{:19}distinctive  {}\n", words_text(topic.frequent), "",
                          words_text(topic.distinctive));
      if (!other) continue;
      const auto [best, overlap, mutual] = matches[k];
      result["match"] = {{"topic", best}, {"overlap", overlap}, {"mutual", mutual}};
      text +=
          fmt::format("{:19}overlap      {:.2f} with topic {}{}: {}\n", "", overlap,
                      title(best, other_names[best]), mutual ? "" : ", which has a better match",
                      words_text(others[best].frequent));
    }
    if (other) text += stability_text(matches);
    json ? print_json(results_stream(output), results)
         : fmt::print(results_stream(output), "{}", text);
  }

  static std::string stability_text(std::span<const TopicMatch> matches) {
    constexpr double kStableOverlap = 0.5;
    const auto stable = std::ranges::count_if(matches, [](const TopicMatch& each) {
      return each.mutual && each.overlap >= kStableOverlap;
    });
    return fmt::format(
        "\n{} of {} {} stable: each is its match's best, with an overlap of {} or more\n", stable,
        plural(matches.size(), "topic"), stable == 1 ? "is" : "are", kStableOverlap);
  }
};

void add_topics(Command program) {
  Command command = program.add("topics", "Show each topic's share and words",
                                "firth topics news.firth --top 15");
  const auto args = std::make_shared<Topics>();
  command.argument("MODEL", args->path, "A topic model");
  command.options({option("top", args->top, {1}, "Words to show in each list"),
                   option("compare", args->compare, "MODEL",
                          "Show each topic's best match in this model, and so how stable it is"),
                   names_option(args->names_file),
                   option("output", args->output, "MODEL",
                          "Save the model with its --names; it may be the same file"),
                   json_option(args->json)});
  command.action([=] { args->run(); });
}

}  // namespace

void add_topic_commands(Command program) { add_topics(program); }

}  // namespace firth::cli
