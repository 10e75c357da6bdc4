#include "base/account_json.h"
#include "base/json.h"
#include "base/option_lists.h"
#include "commands.h"
#include "console.h"
#include "firth/train.h"
#include "print.h"

namespace firth::cli {
namespace {

struct Job {
  std::vector<std::string> inputs;
  RunOptions run;
  bool quiet = false;
  bool json = false;

  void declare_inputs(Command command) {
    command.arguments("INPUT", inputs,
                      "Text with one record a line, gzipped or not; - is standard input");
  }

  OptionList reporting_options() {
    return {option("quiet", quiet, "Print nothing but warnings, errors and --json"),
            json_option(json)};
  }

  std::vector<Path> paths() const { return {inputs.begin(), inputs.end()}; }

  // Runs the work under a console, and prints the account that it returns.
  void perform(const std::function<Account(const Monitor&)>& work) const {
    const Account account = work(Console(quiet).monitor());
    if (json) {
      print_json(results_stream(run.output), account);
    } else if (!quiet) {
      print_account(results_stream(run.output), account);
    }
  }
};

void add_train_words(Command train) {
  Command command = train.add("words", "Learn word vectors from text",
                              "firth train words corpus.txt.gz -o words.firth --dim 300");
  const auto job = std::make_shared<Job>();
  const auto options = std::make_shared<WordOptions>();
  job->declare_inputs(command);
  command.options(options_of(*options), "Model");
  command.options(options_of(job->run) + job->reporting_options(), "Run");
  command.require("output");
  command.action([=] {
    job->perform([&](const Monitor& monitor) {
      return train_words(job->paths(), *options, job->run, monitor).account();
    });
  });
}

void add_resume(Command program) {
  Command command = program.add(
      "resume", "Go on from a checkpoint; options left out stay as they were, but for --max-time",
      "firth resume words.firth.checkpoint");
  const auto job = std::make_shared<Job>();
  const auto checkpoint = std::make_shared<std::string>();
  command.argument("CHECKPOINT", *checkpoint,
                   "Written by --checkpoint, --max-time or an interrupt");
  command.options(options_of(job->run) + job->reporting_options());
  command.action([=] {
    job->perform(
        [&](const Monitor& monitor) { return resume(*checkpoint, job->run, monitor).account(); });
  });
}

void add_vocab(Command program) {
  Command command = program.add("vocab", "Count the words of a text",
                                "firth vocab corpus.txt -o vocab.txt --min-count 10");
  const auto job = std::make_shared<Job>();
  const auto options = std::make_shared<TextOptions>();
  job->declare_inputs(command);
  command.options(
      {option("output", job->run.output, "FILE", "Where to write the 'word count' lines")});
  command.options(options_of(*options) + OptionList{threads_option(job->run.threads)} +
                  job->reporting_options());
  command.require("output");
  command.action([=] {
    job->perform([&](const Monitor& monitor) {
      return write_vocabulary(job->paths(), job->run.output, *options, job->run.threads, monitor);
    });
  });
}

}  // namespace

void add_training_commands(Command program) {
  add_train_words(program.add("train", "Train a model"));
  add_resume(program);
  add_vocab(program);
}

}  // namespace firth::cli
