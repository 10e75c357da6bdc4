#include "job.h"

namespace firth::cli {

void add_recommend_command(Command program) {
  Command command =
      program.add("recommend", "List what each user may want next, or a node's likeliest new links",
                  "firth recommend items.firth today.csv -o lists.csv --top 20");
  const auto job = std::make_shared<Job>();
  const auto path = std::make_shared<std::string>();
  const auto options = std::make_shared<RecommendOptions>();
  job->run.output = "-";
  command.argument("MODEL", *path, "A model of items, or of a graph");
  command.arguments("EVENTS", job->inputs,
                    "Tables whose users, known or new, each get a list; for a graph, nodes, one a "
                    "line (default: all the users "
                    "that the model knows)",
                    false);
  command.options(OptionList{option("output", job->run.output, "FILE",
                                    "Where to write the table of user, rank, item and score")} +
                  options_of(*options) + job->reporting_options());
  command.action([=] {
    const Model model{Path(*path)};
    job->perform_for_result([&](const Monitor& monitor) {
      return model.recommend_to(job->paths(), job->run.output, *options, monitor);
    });
  });
}

}  // namespace firth::cli
