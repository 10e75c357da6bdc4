// What the commands that read text and end with an account have in common.
#pragma once

#include "commands.h"
#include "console.h"
#include "firth/group.h"
#include "present/json.h"
#include "print.h"

namespace firth::cli {

inline const std::string kTextInput = "Text with a record on each line, or a table";

struct Job {
  std::vector<std::string> inputs;
  RunOptions run;
  bool quiet = false;
  bool json = false;

  void declare_inputs(Command command, const std::string& content = kTextInput) {
    command.arguments("INPUT", inputs,
                      content + "; files, compressed or not, or folders; - is standard input");
  }

  OptionList reporting_options() {
    return {option("quiet", quiet, "Print nothing but warnings, errors and --json"),
            json_option(json)};
  }

  std::vector<Path> paths() const { return {inputs.begin(), inputs.end()}; }

  // Runs the work under a console, and prints the account that it returns.
  void perform(const std::function<Account(const Monitor&)>& work) const {
    const Account account = work(Console(quiet, run.output).monitor());
    print(account);
  }

  // The same for a command whose result goes to standard output by default, and then stands alone.
  void perform_for_result(const std::function<Account(const Monitor&)>& work) const {
    const Account account = work(Console(quiet, run.output).monitor());
    if (json || run.output != "-") print(account);
  }

  // The same for training, in which all the ranks that a launcher started take part.
  template <class Train>
  void train(const Train& work) const {
    const Group world = Group::world();
    const auto model = work(world, Console(quiet || world.rank() > 0).monitor());
    if (model) print(model->account());
  }

  void print(const Account& account) const {
    if (json) {
      print_json(results_stream(run.output), account);
    } else if (!quiet) {
      print_account(results_stream(run.output), account);
    }
  }
};

}  // namespace firth::cli
