#include <csignal>

#include "commands.h"

int main(int argc, char** argv) {
  using namespace firth::cli;     // NOLINT(google-build-using-namespace)
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file size is then an error like a full disk.
  return run_program(argc, argv, [](Command program) {
    add_training_commands(program);
    add_query_commands(program);
    add_topic_commands(program);
    add_eval_command(program);
    add_file_commands(program);
  });
}
