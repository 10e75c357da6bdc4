// `export --keys`: the vectors of the keys that a file lists.
#pragma once

#include "model/model_file.h"

namespace firth {

// A model in a scratch file with only those keys, as the file spells and orders them. A key is a
// line, or the first cell of a table's row. Keys without a vector are left out, with a warning.
std::shared_ptr<const ModelFile> model_of_listed_keys(const ModelFile& model, const Path& list,
                                                      const Path& scratch, const Monitor& monitor);

}  // namespace firth
