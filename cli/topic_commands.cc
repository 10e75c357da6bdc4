#include "commands.h"
#include "firth/topics.h"
#include "present/flags.h"
#include "present/json.h"
#include "present/text.h"
#include "print.h"

namespace firth::cli {
namespace {

struct Topics {
  std::string path;
  std::int64_t top = 10;
  bool json = false;

  static Json words_json(const std::vector<TopicWord>& words) {
    Json list = Json::array();
    for (const TopicWord& word : words)
      list.push_back({{"key", word.key}, {"probability", word.probability}});
    return list;
  }

  void run() const {
    const TopicModel model{Path(path)};
    model.verify();
    const std::vector<TopicSummary> summaries = model.summarize(top);
    const std::span<const double> alpha = model.alpha();
    Json results = Json::array();
    for (std::size_t k = 0; k < summaries.size(); ++k) {
      const TopicSummary& topic = summaries[k];
      if (json) {
        results.push_back({{"topic", k},
                           {"share", topic.share},
                           {"alpha", alpha[k]},
                           {"frequent", words_json(topic.frequent)},
                           {"distinctive", words_json(topic.distinctive)}});
      } else {
        fmt::print("topic {:<5}{:5.1f}%  frequent     {}\n{:19}distinctive  {}\n", k,
                   100 * topic.share, words_text(topic.frequent), "",
                   words_text(topic.distinctive));
      }
    }
    if (json) print_json(stdout, results);
  }
};

void add_topics(Command program) {
  Command command = program.add("topics", "Show each topic's share and words",
                                "firth topics news.firth --top 15");
  const auto args = std::make_shared<Topics>();
  command.argument("MODEL", args->path, "A topic model");
  command.options(
      {option("top", args->top, {1}, "Words to show in each list"), json_option(args->json)});
  command.action([=] { args->run(); });
}

}  // namespace

void add_topic_commands(Command program) { add_topics(program); }

}  // namespace firth::cli
