#include "present/process.h"

#include "cluster/launcher.h"
#include "io/lines.h"
#include "kinds/list.h"
#include "kinds/topics/compare.h"
#include "model/vector_export.h"
#include "train/checkpoint.h"

namespace firth {

bool is_later_rank() { return launcher_rank() > 0 || task_without_pmi() > 0; }

void for_each_line_of_standard_input(const std::function<void(std::string_view)>& visit) {
  Input input("-");
  input.begin_text();
  Lines lines(input);
  while (const auto line = lines.next()) visit(*line);
}

void check_keeps(const Path& output, const Path& input) { check_distinct(output, input); }

Path export_key_file(const Path& output, std::string_view format) {
  return key_file_of(output, format);
}

Path compared_model_path(const Path& output, std::int64_t topics) {
  return path_for_topics(output, topics);
}

Path resumed_model_path(const Path& checkpoint, bool takes_models) {
  const auto file = open_model(checkpoint);
  return takes_models && !is_checkpoint(*file) ? checkpoint
                                               : stored_run_options(*file, checkpoint).output;
}

}  // namespace firth
