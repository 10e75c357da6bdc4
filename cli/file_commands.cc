#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "commands.h"
#include "console.h"
#include "present/arrays.h"
#include "present/flags.h"
#include "present/json.h"
#include "present/models.h"
#include "present/process.h"
#include "present/text.h"
#include "print.h"

namespace firth::cli {
namespace {

constexpr std::array kVectorFormats = {"word2vec",  "word2vec-binary", "glove",  "npy",
                                       "projector", "fasttext",        "floret", "neighbours"};
constexpr std::array kTopicFormats = {"doc-topics",  "main-topics",  "top-docs",
                                      "topic-words", "topic-groups", "effects",
                                      "assignments", "mallet-state", "pyldavis"};

struct Arguments {
  std::string input;
  std::vector<std::string> texts;
  Path output;
  std::string format;
  ExportOptions exporting;
  bool quiet = false;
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
  const Json info = info_json(model);
  if (json) {
    print_json(stream, info);
    return;
  }
  std::string shape;
  if (has_topics(model)) {
    const TopicModel topics(model);
    shape = fmt::format("{}, alpha {:.3g} to {:.3g}, beta {:.3g}", plural(topics.topics(), "topic"),
                        std::ranges::min(topics.alpha()), std::ranges::max(topics.alpha()),
                        topics.beta());
  } else if (info.contains("labels")) {
    shape = fmt::format("classifier, {}", plural(info["labels"], "label"));
  } else {
    shape = fmt::format("{}, {}", model.kind(), plural(VectorModel(model).dim(), "dimension"));
  }
  print_row(stream, info["checkpoint"] == true ? "checkpoint" : "model",
            fmt::format("{}, format {}", shape, info["format_version"].dump()));
  print_row(stream, "options", options_text(info["options"]));
  print_account(stream, model.account());
}

void add_info(Command program) {
  Command command = program.add("info", "Check a model, and show its settings and account",
                                "firth info words.firth");
  const auto args = std::make_shared<Arguments>();
  command.argument("MODEL", args->input, "A model or a checkpoint");
  command.options({json_option(args->json)});
  command.action([=] { describe(verified_model(args->input), args->json, stdout); });
}

void add_export(Command program) {
  Command command = program.add("export", "Write a model in another tool's format",
                                "firth export words.firth --format word2vec-binary -o words.bin");
  const auto args = std::make_shared<Arguments>();
  command.argument("MODEL", args->input, "The model to export");
  command.arguments("INPUT", args->texts,
                    "For topics: what it was trained on, for --by and for the texts of top-docs",
                    false);
  command.options({by_option(args->exporting.by)}, "Topics");
  command.options(
      {option("format", args->format, "FORMAT",
              fmt::format("For vectors: {}. For a classifier: fasttext. For topics: {}",
                          fmt::join(kVectorFormats, ", "), fmt::join(kTopicFormats, ", "))),
       option("output", args->output, "FILE",
              "Where to write; - is standard output, and a name in .gz is gzipped"),
       option("table", args->exporting.table, "vectors|output|words",
              "Which vectors to write; words are those of docs"),
       option("keys", args->exporting.keys, "FILE",
              "Write only the keys that this file lists, in its order; with subwords, any words"),
       quiet_option(args->quiet), json_option(args->json)});
  command.options(options_of(args->exporting.neighbours), "Neighbours, and top-docs");
  command.options(input_options(args->exporting.reading), "Reading INPUT");
  command.suggest("--format", fmt::format("{}|{}", fmt::join(kVectorFormats, "|"),
                                          fmt::join(kTopicFormats, "|")));
  command.require("format");
  command.require("output");
  command.action([=] {
    const Model model = verified_model(args->input);
    args->exporting.inputs.assign(args->texts.begin(), args->texts.end());
    Console console(args->quiet, args->output);
    model.export_to(args->output, args->format, args->exporting, console.monitor());
    console.clear_bar();
    const std::string key_file = export_key_file(args->output, args->format);
    if (args->json) {
      Json result = {{"format", args->format},
                     {"output", args->output.string()},
                     {"keys", table_counts(model, args->exporting.table).size()}};
      if (!args->exporting.keys.empty()) result.erase("keys");
      if (console.recall()) result["recall"] = *console.recall();
      if (!key_file.empty()) result["key_file"] = key_file;
      print_json(results_stream(args->output), result);
    } else if (!key_file.empty()) {
      print_note(fmt::format("the keys are in {}\n", key_file));
    }
  });
}

void add_import(Command program) {
  Command command = program.add(
      "import",
      "Make a model of word2vec's or GloVe's vectors, or of fastText's .vec, .bin or .ftz",
      "firth import vectors.bin.gz -o words.firth");
  const auto args = std::make_shared<Arguments>();
  command.argument("FILE", args->input, "Text or binary, compressed or not; - is standard input");
  command.options({option("output", args->output, "MODEL", "Where to write the model"),
                   quiet_option(args->quiet), json_option(args->json)});
  command.require("output");
  command.action([=] {
    const Model model =
        import_model(args->input, args->output, Console(args->quiet, args->output).monitor());
    describe(model, args->json, results_stream(args->output));
  });
}

void add_report(Command program) {
  Command command = program.add("report", "Write a page that shows the model, and works offline",
                                "firth report news.firth news.csv --by year -o news.html");
  const auto args = std::make_shared<Arguments>();
  const auto options = std::make_shared<ReportOptions>();
  command.argument("MODEL", args->input, "The model to show");
  command.arguments("INPUT", args->texts,
                    "For topics and docs: what it was trained on, to show the documents' texts. "
                    "For a classifier: labelled texts to score it on",
                    false);
  command.options(OptionList{option("output", args->output, "FILE", "Where to write the HTML")} +
                  options_of(*options) +
                  OptionList{quiet_option(args->quiet), json_option(args->json)});
  command.require("output");
  command.action([=] {
    verified_model(args->input)
        .report(args->output, {args->texts.begin(), args->texts.end()}, *options,
                Console(args->quiet, args->output).monitor());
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
