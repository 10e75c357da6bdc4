#include "firth/model.h"
#include "job.h"

namespace firth::cli {

void add_predict_command(Command program) {
  Command command = program.add(
      "predict", "Label texts or keys, filter texts by label, or score links",
      "firth predict lid.176.ftz pages.jsonl.gz --keep en --threshold 0.8 -o english.jsonl.gz");
  const auto job = std::make_shared<Job>();
  const auto path = std::make_shared<std::string>();
  const auto options = std::make_shared<PredictOptions>();
  job->run.output = "-";
  command.argument(
      "MODEL", *path,
      "A classifier, or fastText's .bin or .ftz; a graph; or any vectors, with --labels");
  command.arguments("INPUT", job->inputs,
                    "Text with a document on each line, or a table; for a graph, pairs of nodes; "
                    "none with --labels. Files, compressed or not, or folders; - is standard input",
                    false);
  command.options(OptionList{option("output", job->run.output, "FILE",
                                    "Where to write the table, or the kept records")} +
                  options_of(*options) + job->reporting_options());
  command.action([=] {
    // Only the parts of the model that are used are read, and they are checked then.
    const Model model{Path(*path)};
    job->perform_for_result([&](const Monitor& monitor) {
      return model.predict_to(job->paths(), job->run.output, *options, monitor);
    });
  });
}

}  // namespace firth::cli
