#include "commands.h"
#include "console.h"
#include "firth/align.h"
#include "present/json.h"
#include "present/text.h"
#include "print.h"

namespace firth::cli {
namespace {

struct Align {
  std::string path;
  Path target;
  Path output;
  AlignOptions options;
  bool quiet = false;
  bool json = false;

  // The nearest keys of each changed key, as text, which tells what it means in that model.
  static std::vector<std::string> meanings(const VectorModel& model, const Alignment& alignment) {
    std::vector<Query> queries;
    queries.reserve(alignment.changed.size());
    for (const Neighbour& changed : alignment.changed) queries.push_back({.plus = {changed.key}});
    std::vector<std::string> texts;
    for (const auto& neighbours : model.similar(queries, {.top = 3})) {
      std::string& text = texts.emplace_back();
      for (const Neighbour& each : neighbours)
        text += (text.empty() ? "" : " ") + printable(each.key);
    }
    return texts;
  }

  void run() const {
    const VectorModel other(target);
    const Alignment alignment =
        align(VectorModel(Path(path)), other, output, options, Console(quiet, output).monitor());
    std::FILE* const stream = results_stream(output);
    if (json) {
      print_json(stream, alignment_json(alignment));
      return;
    }
    fmt::print(stream, "{}, with a mean cosine of {:.3f} between the models\n",
               plural(alignment.shared, "shared key"), alignment.mean_cosine);
    if (alignment.changed.empty()) return;
    const auto here = meanings(alignment.model, alignment);
    const auto there = meanings(other, alignment);
    fmt::print(stream, "\ncosine  {:<16}  {:<36}  near it in --to\n", "key", "near it in MODEL");
    for (std::size_t i = 0; const auto& [key, cosine] : alignment.changed) {
      fmt::print(stream, "{:6.3f}  {:<16}  {:<36}  {}\n", cosine, printable(key), here[i],
                 there[i]);
      ++i;
    }
  }
};

}  // namespace

void add_align_command(Command program) {
  Command command =
      program.add("align", "Rotate a model onto another, and list the keys that differ most",
                  "firth align 2025.firth --to 1990.firth -o 2025.aligned.firth");
  const auto args = std::make_shared<Align>();
  command.argument("MODEL", args->path, "The model of vectors to rotate");
  command.options(OptionList{option("to", args->target, "MODEL",
                                    "The model to rotate it onto, of the same dimension"),
                             option("output", args->output, "MODEL",
                                    "Where to write the rotated model, if it is wanted")} +
                  options_of(args->options) +
                  OptionList{quiet_option(args->quiet), json_option(args->json)});
  command.require("to");
  command.action([=] { args->run(); });
}

}  // namespace firth::cli
