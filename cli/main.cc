#include "main.h"

#include <csignal>
#include <string_view>

#include "commands.h"
#include "present/process.h"

int firth::cli::run_command_line(int argc, const char* const* argv) {
  // Under a launcher, only training needs every rank. Rank 0 alone runs any other command.
  const std::string_view command = argc > 1 ? argv[1] : "";
  if (firth::is_later_rank() && command != "train" && command != "resume") return 0;
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file size is then an error like a full disk.
  return run_program(argc, argv, [](Command program) {
    add_training_commands(program);
    add_query_commands(program);
    add_topic_commands(program);
    add_eval_command(program);
    add_file_commands(program);
    add_completion_command(program);
  });
}

int main(int argc, char** argv) { return firth::cli::run_command_line(argc, argv); }
