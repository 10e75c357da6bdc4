#include "model/word2vec_export.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "base/fail.h"
#include "io/lines.h"

namespace firth {

void export_word2vec(const StoredKeys& keys, const TensorView<float>& vectors, bool binary,
                     const Path& path) {
  for (std::size_t id = 0; id < keys.size(); ++id) {
    if (std::ranges::any_of(keys[id], is_space)) {
      fail<DataError>(
          "the key {} holds white space, which ends a key in word2vec files; "
          "join its parts with '_' in the input, or use the model file itself",
          excerpt(keys[id]));
    }
  }
  Output output(path, Packing::kByName);
  output.write(fmt::format("{} {}\n", keys.size(), vectors.width()));
  std::array<char, 32> number{' '};
  for (std::size_t id = 0; id < keys.size(); ++id) {
    output.write(keys[id]);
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
