#include "model/word2vec_export.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "base/fail.h"
#include "io/lines.h"

namespace firth {

void export_word2vec(const ModelFile& model, const TensorView<float>& vectors, bool binary,
                     const Path& path) {
  for (std::size_t id = 0; id < model.size(); ++id) {
    if (std::ranges::any_of(model.key(id), is_space)) {
      fail<DataError>(
          "the key {} holds white space, which ends a key in word2vec files; "
          "join its parts with '_' in the input, or use the model file itself",
          excerpt(model.key(id)));
    }
  }
  Output output(path, Packing::kByName);
  output.write(fmt::format("{} {}\n", model.size(), vectors.width()));
  std::array<char, 32> number{' '};
  for (std::size_t id = 0; id < model.size(); ++id) {
    output.write(model.key(id));
    if (binary) {
      output.write(" ");
      output.write(bytes_of(vectors.row(id)));
    } else {
      for (const float value : vectors.row(id)) {
        output.write({number.begin(), std::to_chars(number.begin() + 1, number.end(), value).ptr});
      }
    }
    output.write("\n");
  }
  output.commit();
}

}  // namespace firth
