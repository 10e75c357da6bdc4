// The MODEL of a command that can show topics, with the names that --names gives them.
#pragma once

#include "command.h"
#include "firth/topics.h"
#include "present/process.h"
#include "print.h"

namespace firth::cli {

struct ModelArgument {
  std::string path;
  Path names;

  void declare(Command command, const std::string& help) {
    command.argument("MODEL", path, help);
    command.options({names_option(names)}, "Topics");
  }

  // `output` is what the command will write.
  Model open(const Path& output = {}) const {
    Model model{Path(path)};
    model.verify();
    if (names.empty()) return model;
    check_keeps(output, names);
    return TopicModel(model).named_from(names, warnings_only());  // NOLINT(*-slicing)
  }
};

}  // namespace firth::cli
