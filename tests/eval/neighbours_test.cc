#include "search/neighbours.h"

#include <fmt/format.h>

#include "base/hash.h"
#include "kernels/targets.h"

namespace firth {
namespace {

FIRTH_ON_EVERY_TARGET(Neighbours);

VectorModel random_vectors(std::size_t rows, std::size_t dim) {
  Random random(1, Stream::kTest);
  std::string file = fmt::format("{} {}\n", rows, dim);
  std::vector<float> row(dim);
  for (std::size_t id = 0; id < rows; ++id) {
    for (float& value : row) value = (random.uniform() - 0.5F) * static_cast<float>(1 + id % 5);
    file += fmt::format("{} {}\n", id, bytes_of(std::span(row)));
  }
  return import_vectors(Folder().write("in", file));
}

TEST_P(Neighbours, MatchAPlainSearchInDoublePrecision) {
  for (const auto& [rows, dim] : {std::pair{4201, 5}, std::pair{103, 67}}) {
    const VectorModel model = random_vectors(rows, dim);
    std::vector<Query> queries(11);
    for (std::size_t q = 0; q < queries.size(); ++q) queries[q].plus = {std::to_string(9 * q)};
    const auto answers = model.similar(queries, {.top = 4, .threads = 3});
    for (std::size_t q = 0; q < queries.size(); ++q) {
      std::vector<std::pair<double, std::size_t>> all;
      all.reserve(model.size());
      for (std::size_t id = 0; id < model.size(); ++id) {
        all.emplace_back(cosine(model.vectors().subspan(9 * q * dim, dim),
                                model.vectors().subspan(id * dim, dim)),
                         id);
      }
      std::partial_sort(all.begin(), all.begin() + 5, all.end(), std::greater());
      ASSERT_EQ(answers[q].size(), 4);
      for (std::size_t rank = 0; rank < 4; ++rank) {  // The best of all is the key itself.
        EXPECT_EQ(answers[q][rank].key, std::to_string(all[rank + 1].second));
        EXPECT_NEAR(answers[q][rank].score, all[rank + 1].first, 1e-5);
      }
    }
  }
}

TEST_P(Neighbours, HandleZeroHugeAndTinyVectors) {
  const VectorModel model =
      import_vectors(Folder().write("in", "4 2\na 1 0\nzero 0 0\nhuge 3e38 3e38\ntiny -1e-40 0\n"));
  const auto found = model.similar("a", 100);
  ASSERT_EQ(found.size(), 3);
  EXPECT_NEAR(found[0].score, std::sqrt(0.5), 1e-6);
  EXPECT_EQ(found[1].score, 0);
  EXPECT_EQ(found[2].score, -1);
  EXPECT_THAT(message_of<KeyError>([&] { model.similar("b"); }), HasSubstr("'b'"));
}

}  // namespace
}  // namespace firth
