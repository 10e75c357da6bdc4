#include "commands.h"
#include "compare_topics.h"
#include "firth/train.h"
#include "job.h"
#include "present/flags.h"
#include "present/process.h"
#include "present/text.h"

namespace firth::cli {
namespace {

void show_dry_run(const Job& job, const ModelOptions& options) {
  const Group world = Group::world();
  const Forecast forecast = dry_run(world, job.paths(), options, job.run,
                                    Console(job.quiet || world.rank() > 0).monitor());
  if (world.rank() == 0) print_forecast(forecast, job.json);
}

void add_trainer(Command train_command, const KindInfo& kind) {
  Command command = train_command.add(std::string(kind.name), std::string(kind.summary),
                                      std::string(kind.example));
  const auto job = std::make_shared<Job>();
  const auto options = std::make_shared<ModelOptions>(kind.defaults);
  job->declare_inputs(command, std::string(kind.input_help));
  const auto topic_counts = std::make_shared<std::vector<std::int64_t>>();
  OptionList own = kind_flags(*options);
  auto* const topics = std::get_if<TopicOptions>(options.get());
  if (topics != nullptr) take_topic_list(own, *topics, *topic_counts);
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
    if (topic_counts->size() > 1) {
      show_comparison(*job, *topics, *topic_counts);
      return;
    }
    job->train([&](const Group& world, const Monitor& monitor) {
      return train(world, job->paths(), *options, job->run, monitor);
    });
  });
}

void add_resume(Command program) {
  Command command = program.add(
      "resume", "Continue from a checkpoint; options left out stay as they were, except --max-time",
      "firth resume words.firth.checkpoint");
  const auto job = std::make_shared<Job>();
  const auto checkpoint = std::make_shared<std::string>();
  command.argument(
      "CHECKPOINT", *checkpoint,
      "Written by --checkpoint, --max-time or an interrupt; or, with --sweeps, a topic model");
  const auto sweeps = std::make_shared<std::optional<std::int64_t>>();
  command.options(OptionList{sweeps_option(*sweeps)} + options_of(job->run) +
                  job->reporting_options());
  command.action([=] {
    if (job->run.output.empty() && resumed_model_path(*checkpoint, sweeps->has_value()).empty()) {
      fail<OptionError>("the stopped run had no model file; name one with -o");
    }
    job->train([&](const Group& world, const Monitor& monitor) {
      return *sweeps ? resume_topics(world, *checkpoint, **sweeps, job->run, monitor)
                     : resume(world, *checkpoint, job->run, monitor);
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
  command.options(text_options(*options) + OptionList{threads_option(job->run.threads)} +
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
  for (const KindInfo& kind : kinds()) add_trainer(train, kind);
  add_resume(program);
  add_vocab(program);
}

}  // namespace firth::cli
