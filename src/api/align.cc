#include "firth/align.h"
#include "base/progress.h"
#include "eval/alignment.h"
#include "model/internals.h"

namespace firth {

Alignment align(const VectorModel& model, const VectorModel& target, const Path& output,
                const AlignOptions& options, const Monitor& monitor) {
  const ProgressReporter reporter(monitor, Progress::Stage::kAligning);
  return align_models(file_of(model), file_of(target), output, options, monitor);
}

}  // namespace firth
