#include "api/import.h"

#include "base/progress.h"
#include "classify/fasttext_files.h"
#include "firth/train.h"
#include "kinds/list.h"
#include "model/fasttext_reader.h"
#include "model/internals.h"
#include "model/vector_import.h"

namespace firth {

Model import_file(const Path& path, const Path& output, bool takes_classifier,
                  const Monitor& monitor) {
  check_distinct(output, path);
  if (!output.empty()) check_writable(output);
  const Path scratch = default_scratch(output);
  Input input(path);
  const ProgressReporter reporter(monitor, Progress::Stage::kReading);
  std::error_code is_pipe;
  const std::uint64_t bytes = std::filesystem::file_size(path, is_pipe);
  ProgressCounter progress(Progress::Stage::kReading, is_pipe ? 0 : bytes);
  const Interruption count_bytes([&] { progress.set(input.raw_bytes()); });
  return Internals::model(
      takes_classifier && is_fasttext_classifier(input)
          ? import_fasttext_classifier(input, kind_for(ClassifierOptions()).info, output, scratch)
          : import_vector_file(input, kind_for(WordOptions()).info, output, scratch, monitor));
}

VectorModel import_vectors(const Path& input, const Path& output, const Monitor& monitor) {
  return VectorModel(import_file(input, output, false, monitor));
}

}  // namespace firth
