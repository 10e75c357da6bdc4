#include <algorithm>

#include "api/internals.h"
#include "base/fail.h"
#include "commands.h"
#include "firth/train.h"
#include "json/account_json.h"
#include "json/json.h"
#include "model/topic_tables.h"
#include "model/vector_export.h"
#include "model/vector_tables.h"
#include "options/option_lists.h"
#include "print.h"

namespace firth::cli {
namespace {

struct Arguments {
  std::string input;
  Path output;
  std::string format;
  ExportOptions exporting;
  bool json = false;
};

// As the flags that would give them.
std::string options_text(const Json& options) {
  std::string text;
  for (const auto& [name, value] : options.items()) {
    if (value == false) continue;
    std::string flag = "--" + name;
    std::ranges::replace(flag, '_', '-');
    if (value != true)
      flag += " " + (value.is_string() ? shell_word(value.get<std::string>()) : value.dump());
    text += (text.empty() ? "" : " ") + flag;
  }
  return printable(text);
}

void describe(const Model& model, bool json, std::FILE* stream) {
  const ModelFile& file = file_of(model);
  const Json options = file.section("options");
  const bool checkpoint = file.metadata().contains("checkpoint");
  Json shape;
  std::string shape_text;
  if (model.kind() == kTopicsKind) {
    const TopicModel topics(model);
    const std::vector<double> alpha(topics.alpha().data(), topics.alpha().data() + topics.topics());
    shape = {{"topics", alpha.size()},
             {"documents", topics.documents()},
             {"alpha", alpha},
             {"beta", topics.beta()}};
    shape_text = fmt::format("{} topics, alpha {:.3g} to {:.3g}, beta {:.3g}", alpha.size(),
                             std::ranges::min(alpha), std::ranges::max(alpha), topics.beta());
  } else {
    shape = {{"dim", VectorModel(model).dim()}};
    shape_text =
        fmt::format("{}, {} dimensions", printable(model.kind()), VectorModel(model).dim());
  }
  if (json) {
    Json all = {{"kind", model.kind()},
                {"format_version", file.version()},
                {"checkpoint", checkpoint},
                {"keys", model.size()}};
    all.update(shape);
    all.update({{"options", options}, {"account", model.account()}});
    print_json(stream, all);
    return;
  }
  print_row(stream, checkpoint ? "checkpoint" : "model",
            fmt::format("{}, format {}", shape_text, file.version()));
  print_row(stream, "options", options_text(options));
  print_account(stream, model.account());
}

void add_info(Command program) {
  Command command = program.add("info", "Check a model, and show its settings and account",
                                "firth info words.firth");
  const auto args = std::make_shared<Arguments>();
  command.argument("MODEL", args->input, "A model or a checkpoint");
  command.options({json_option(args->json)});
  command.action([=] {
    const Model model{Path(args->input)};
    model.verify();
    describe(model, args->json, stdout);
  });
}

void add_export(Command program) {
  Command command = program.add("export", "Write a model in another tool's format",
                                "firth export words.firth --format word2vec-binary -o words.bin");
  const auto args = std::make_shared<Arguments>();
  command.argument("MODEL", args->input, "The model to export");
  command.options({option("format", args->format, "FORMAT",
                          "For vectors: word2vec, word2vec-binary, glove, npy, projector, "
                          "neighbours. For topics: doc-topics, "
                          "topic-words, assignments, mallet-state, pyldavis"),
                   option("output", args->output, "FILE",
                          "Where to write; - is standard output, and a name in .gz is gzipped"),
                   option("table", args->exporting.table, "vectors|output|words",
                          "Which vectors to write; words are those of docs"),
                   json_option(args->json)});
  command.options(options_of(args->exporting.neighbours), "Neighbours");
  command.require("format");
  command.require("output");
  command.action([=] {
    const Model model{Path(args->input)};
    model.verify();
    model.export_to(args->output, args->format, args->exporting, warnings_only());
    const std::string key_file = key_file_of(args->output, args->format);
    if (args->json) {
      Json result = {{"format", args->format},
                     {"output", args->output.string()},
                     {"keys", keys_of_table(file_of(model), args->exporting.table).size()}};
      if (!key_file.empty()) result["key_file"] = key_file;
      print_json(results_stream(args->output), result);
    } else if (!key_file.empty()) {
      print_note(fmt::format("the keys are in {}\n", key_file));
    }
  });
}

void add_import(Command program) {
  Command command =
      program.add("import", "Make a model of word2vec, GloVe or fastText .vec vectors",
                  "firth import vectors.bin.gz -o words.firth");
  const auto args = std::make_shared<Arguments>();
  command.argument("FILE", args->input, "Text or binary, packed or not; - is standard input");
  command.options({option("output", args->output, "MODEL", "Where to write the model"),
                   json_option(args->json)});
  command.require("output");
  command.action([=] {
    const Model model = import_vectors(args->input, args->output, warnings_only());
    describe(model, args->json, results_stream(args->output));
  });
}

void add_report(Command program) {
  Command command = program.add("report", "Write a page that shows the model, and works offline",
                                "firth report news.firth news.csv --by year -o news.html");
  const auto args = std::make_shared<Arguments>();
  const auto inputs = std::make_shared<std::vector<std::string>>();
  const auto options = std::make_shared<ReportOptions>();
  command.argument("MODEL", args->input, "The model to show");
  command.arguments("INPUT", *inputs,
                    "For topics and docs: what it was trained on, to show the documents' texts",
                    false);
  command.options(OptionList{option("output", args->output, "FILE", "Where to write the HTML")} +
                  options_of(*options) + OptionList{json_option(args->json)});
  command.require("output");
  command.action([=] {
    const Model model{Path(args->input)};
    model.verify();
    model.report(args->output, {inputs->begin(), inputs->end()}, *options, warnings_only());
    if (args->json) print_json(results_stream(args->output), {{"output", args->output.string()}});
  });
}

}  // namespace

void add_file_commands(Command program) {
  add_info(program);
  add_report(program);
  add_export(program);
  add_import(program);
}

}  // namespace firth::cli
