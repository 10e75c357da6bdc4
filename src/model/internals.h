// Between a public model and the file behind it, inside the library.
#pragma once

#include "firth/model.h"
#include "model/model_file.h"

namespace firth {

struct Internals {
  static Model model(std::shared_ptr<const ModelFile> file) { return Model(std::move(file)); }
  static const ModelFile& file(const Model& model) { return *model.file_; }
};

inline const ModelFile& file_of(const Model& model) { return Internals::file(model); }

}  // namespace firth
