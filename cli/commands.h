// The commands, one group to a file.
#pragma once

#include "command.h"

namespace firth::cli {

void add_training_commands(Command program);  // train, resume, vocab
void add_query_commands(Command program);     // similar, infer, tokenize, align
void add_topic_commands(Command program);     // topics
void add_align_command(Command program);
void add_recommend_command(Command program);
void add_predict_command(Command program);
void add_eval_command(Command program);
void add_file_commands(Command program);  // info, report, export, import
void add_completion_command(Command program);

inline Option json_option(bool& json) { return option("json", json, "Print the result as JSON"); }
inline Option quiet_option(bool& quiet) { return option("quiet", quiet, "Show no progress"); }

inline Model verified_model(const Path& path) {
  Model model(path);
  model.verify();
  return model;
}

}  // namespace firth::cli
