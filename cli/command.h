// The little of an argument parser that the commands need, over the library's own option lists.
// CLI11 only finds the words; it converts nothing, since it reads -1 as huge and 010 as 8.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "present/flags.h"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace firth::cli {

// The variables given to it must live until the action has run.
class Command {
 public:
  explicit Command(CLI::App& app) : app_(&app) {}

  // `example` ends its help.
  Command add(const std::string& name, const std::string& summary, const std::string& example);
  // A command that only holds further ones.
  Command group(const std::string& name, const std::string& summary, const std::string& example);

  void argument(const std::string& name, std::string& value, const std::string& help);
  void arguments(const std::string& name, std::vector<std::string>& values, const std::string& help,
                 bool required = true);
  void options(const OptionList& list, const std::string& heading = "Options");
  // An option that may be given several times, with one value each time.
  void repeated(const std::string& name, std::vector<std::string>& values,
                const std::string& placeholder, const std::string& help);
  // What Tab offers for an argument or for a flag such as "--format", in place of its placeholder:
  // values with '|' between.
  void suggest(const std::string& name, const std::string& values);
  void require(const std::string& name);
  void action(std::function<void()> run);

 private:
  CLI::App* app_;
};

// Lets `declare` add the commands, runs the one that was asked for, and returns the exit status.
int run_program(int argc, const char* const* argv, const std::function<void(Command)>& declare);

}  // namespace firth::cli
