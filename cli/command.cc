#include "command.h"

#include <CLI/CLI.hpp>
#include <cstdio>
#include <thread>

#include "completion.h"
#include "present/process.h"
#include "present/text.h"
#include "print.h"

namespace firth::cli {
namespace {

constexpr int kFailed = 1;
constexpr int kWrongUsage = 2;

// The innermost command that the arguments reached, such as "firth train words".
std::string command_path(const CLI::App& app) {
  const auto chosen = app.get_subcommands();
  return app.get_name() + (chosen.empty() ? "" : " " + command_path(*chosen.front()));
}

// CLI11 reads "[a,b]" as a list, but "[UNK]" is a common key. A NUL, which no argument can hold,
// hides the closing bracket from it.
std::string shielded(const std::string& word) { return word.ends_with(']') ? word + '\0' : word; }
std::string unshielded(const std::string& word) { return word.substr(0, word.find('\0')); }

CLI::Option* add_words(CLI::App& app, const std::string& name, const std::string& help,
                       std::function<void(const std::string&)> take) {
  const auto take_all = [take = std::move(take)](const CLI::results_t& words) {
    for (const std::string& word : words) take(unshielded(word));
    return true;
  };
  return app.add_option(name, take_all, help)->type_name("FILE");
}

// Of a flag that takes one value, the last counts, so that a script can override its own defaults.
void set_option(const Option& option, const CLI::results_t& words) {
  std::string value;
  for (const std::string& word : words) {
    const std::string text = unshielded(word);
    if (text.empty()) fail<OptionError>("--{} was given an empty value", option.name);
    if (!option.repeatable && !value.empty() && value != text && !is_later_rank()) {
      print_warning(fmt::format("--{} was given twice, so {} replaces {}", option.name,
                                excerpt(text), excerpt(value)));
    }
    value = option.repeatable && !value.empty() ? fmt::format("{}\n{}", value, text) : text;
  }
  option.set(value);
  if (option.on_given) option.on_given();
}

// Rank 0 hears of any rank's failure and speaks for all, and the launcher then ends the others.
int report(int status, std::string_view message) {
  if (is_later_rank()) std::this_thread::sleep_for(std::chrono::seconds(10));
  print_note(fmt::format("firth: {}\n", message));
  return status;
}

}  // namespace

Command Command::add(const std::string& name, const std::string& summary,
                     const std::string& example) {
  CLI::App* const command = app_->add_subcommand(name, summary);
  command->require_subcommand(0, 0);
  command->footer("Example:\n  " + example);
  return Command(*command);
}

Command Command::group(const std::string& name, const std::string& summary,
                       const std::string& example) {
  const Command command = add(name, summary, example);
  command.app_->require_subcommand(1, 1);
  return command;
}

void Command::argument(const std::string& name, std::string& value, const std::string& help) {
  add_words(*app_, name, help, [&value](const std::string& word) { value = word; })
      ->required()
      ->option_text(" ");
}

void Command::arguments(const std::string& name, std::vector<std::string>& values,
                        const std::string& help, bool required) {
  add_words(*app_, name, help, [&values](const std::string& word) { values.push_back(word); })
      ->required(required)
      ->expected(1, -1)
      ->allow_extra_args()
      ->option_text("...");
}

void Command::options(const OptionList& list, const std::string& heading) {
  for (const Option& each : list) {
    const std::string flag = (each.name == "output" ? "-o,--" : "--") + each.name;
    if (each.type == Option::Type::kSwitch) {
      app_->add_flag_callback(flag, [each] { each.set("true"); }, each.help)->group(heading);
      continue;
    }
    const std::string preset = each.get();
    const auto set = [each](const CLI::results_t& words) {
      set_option(each, words);
      return true;
    };
    app_->add_option(flag, set, each.help + (preset.empty() ? "" : " (default: " + preset + ")"))
        ->option_text(each.placeholder)
        ->type_name(each.placeholder)
        ->take_all()
        ->group(heading);
  }
}

void Command::repeated(const std::string& name, std::vector<std::string>& values,
                       const std::string& placeholder, const std::string& help) {
  add_words(*app_, "--" + name, help,
            [&values](const std::string& word) { values.push_back(word); })
      ->take_all()
      ->option_text(placeholder)
      ->type_name(placeholder);
}

// Help shows an option's text, so its type's name is free to hold what completion offers.
void Command::suggest(const std::string& name, const std::string& values) {
  app_->get_option(name)->type_name(values);
}

void Command::require(const std::string& name) { app_->get_option("--" + name)->required(); }

void Command::action(std::function<void()> run) { app_->final_callback(std::move(run)); }

int run_program(int argc, const char* const* argv, const std::function<void(Command)>& declare) {
  CLI::App app("Firth learns vectors and topics from co-occurrence, fast.", "firth");
  try {
    app.set_version_flag("--version", "firth " FIRTH_VERSION);
    app.require_subcommand(1);
    app.footer(
        "Example:\n  firth train words corpus.txt -o words.firth\n  firth similar words.firth "
        "river");
    declare(Command(app));
    if (argc > 1 && argv[1] == kCompletionRequest)
      return print_completions(app, std::span(argv + 2, argv + argc)) ? 0 : kFailed;
    std::vector<std::string> reversed;
    for (int i = argc - 1; i > 0; --i) reversed.push_back(shielded(argv[i]));
    app.parse(reversed);
    flush_results();
    return 0;
  } catch (const CLI::Success& request) {
    return is_later_rank() ? 0 : app.exit(request);
  } catch (const CLI::ParseError& error) {
    const auto unknown = app.remaining(true);
    const std::string problem =
        unknown.empty() ? error.what() : excerpt(unshielded(unknown.front())) + " was not expected";
    return report(kWrongUsage, fmt::format("{}; see `{} --help`", problem, command_path(app)));
  } catch (const OptionError& error) {
    return report(kWrongUsage, error.what());
  } catch (const std::bad_alloc&) {
    return report(kFailed, "out of memory");
  } catch (const std::exception& error) {
    return report(kFailed, error.what());
  }
}

}  // namespace firth::cli
