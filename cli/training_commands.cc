#include "base/fail.h"
#include "commands.h"
#include "compare_topics.h"
#include "firth/train.h"
#include "job.h"
#include "options/option_lists.h"
#include "train/checkpoint.h"

namespace firth::cli {
namespace {

void show_dry_run(const Job& job, const ModelOptions& options) {
  const Group world = Group::world();
  const Forecast forecast = dry_run(world, job.paths(), options, job.run,
                                    Console(job.quiet || world.rank() > 0).monitor());
  if (world.rank() == 0) print_forecast(forecast, job.json);
}

template <class Options>
void add_trainer(Command command, const std::string& input) {
  const auto job = std::make_shared<Job>();
  const auto options = std::make_shared<Options>();
  job->declare_inputs(command, input);
  constexpr bool kOfTopics = std::is_same_v<Options, TopicOptions>;
  const auto topic_counts = std::make_shared<std::vector<std::int64_t>>();
  OptionList own = options_of(*options);
  if constexpr (kOfTopics) take_topic_list(own, *options, *topic_counts);
  command.options(own, "Model");
  const auto dry = std::make_shared<bool>();
  const Option dry_option =
      option("dry-run", *dry,
             "Show how the input is read, and the memory and time that training will take");
  command.options(options_of(job->run) + OptionList{dry_option} + job->reporting_options(), "Run");
  command.action([=] {
    if (*dry) {
      if (topic_counts->size() > 1) print_warning("the forecast is for the largest of --topics");
      show_dry_run(*job, *options);
      return;
    }
    if (job->run.output.empty())
      fail<OptionError>("--output is required: where to write the model");
    if constexpr (kOfTopics) {
      if (topic_counts->size() > 1) {
        show_comparison(*job, *options, *topic_counts);
        return;
      }
    }
    job->train([&](const Group& world, const Monitor& monitor) {
      return train(world, job->paths(), *options, job->run, monitor);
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
    if (job->run.output.empty() &&
        stored_run_options(*open_model(*checkpoint), *checkpoint).output.empty()) {
      fail<OptionError>("the stopped run had no model file; name one with -o");
    }
    job->train([&](const Group& world, const Monitor& monitor) {
      return resume(world, *checkpoint, job->run, monitor);
    });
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
  Command train =
      program.group("train", "Train a model", "firth train words corpus.txt -o words.firth");
  add_trainer<WordOptions>(train.add("words", "Learn word vectors from text",
                                     "firth train words corpus.txt.gz -o words.firth --dim 300"),
                           "Text with a sentence or a paragraph on each line, or a table");
  add_trainer<DocOptions>(train.add("docs", "Learn a vector for each document",
                                    "firth train docs reviews.tsv -o docs.firth --id-column id"),
                          "Text with a document on each line, or a table");
  add_trainer<ItemOptions>(
      train.add("items", "Learn item vectors from what users did",
                "firth train items events.csv -o items.firth --gap 30m --hold-out"),
      "A table of user, item and time");
  add_trainer<GraphOptions>(
      train.add("graph", "Learn a vector for each node of a graph",
                "firth train graph edges.txt -o nodes.firth --method node2vec --q 0.5"),
      "A list with the two nodes of an edge on each line");
  add_trainer<TopicOptions>(train.add("topics", "Find LDA topics in text",
                                      "firth train topics news.txt -o news.firth --topics 50"),
                            "Text with a document on each line, a table, or counts");
  add_resume(program);
  add_vocab(program);
}

}  // namespace firth::cli
