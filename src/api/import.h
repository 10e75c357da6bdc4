// Making a model of another tool's file.
#pragma once

#include "firth/model.h"

namespace firth {

// As `import_vectors`. With `takes_classifier`, the file may also be one of fastText's classifiers.
Model import_file(const Path& path, const Path& output, bool takes_classifier,
                  const Monitor& monitor);

}  // namespace firth
