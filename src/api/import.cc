#include "firth/train.h"
#include "kinds/list.h"
#include "model/internals.h"
#include "model/vector_import.h"

namespace firth {

VectorModel import_vectors(const Path& input, const Path& output, const Monitor& monitor) {
  check_distinct(output, input);
  if (!output.empty()) check_writable(output);
  return VectorModel(Internals::model(import_vector_file(
      input, kind_for(WordOptions()).info, output, default_scratch(output), monitor)));
}

}  // namespace firth
