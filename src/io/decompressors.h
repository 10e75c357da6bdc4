// Gzip, zstd, bzip2 and xz, each through its own library: the wrappers that offer all four let a
// cut or corrupt file pass for a short one. Members that were joined end to end are all read.
#pragma once

#include <memory>
#include <string>

#include "base/converter.h"

namespace firth {

// For a file that begins with `start`; null if it is not compressed. Errors give its `name`.
std::unique_ptr<Converter> decompressor_for(std::string_view start, const std::string& name);

}  // namespace firth
