#include "firth/model.h"
#include "model/vector_tables.h"
#include "model/word2vec_export.h"

namespace firth {

void Model::export_to(const Path& path, std::string_view format, std::string_view table) const {
  check_distinct(path, file().name());
  if (format != "word2vec" && format != "word2vec-binary") {
    fail<OptionError>("--format must be word2vec or word2vec-binary, not {}", excerpt(format));
  }
  if (table != kVectorsTensor && table != kOutputTensor) {
    fail<OptionError>("--table must be vectors or output, not {}", excerpt(table));
  }
  export_word2vec(file(), vector_table(file(), std::string(table)), format != "word2vec", path);
}

}  // namespace firth
