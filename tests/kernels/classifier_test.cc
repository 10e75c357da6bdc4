#include <cmath>

#include "kernels/output_layer.h"
#include "kernels/prediction.h"
#include "kernels/targets.h"

namespace firth {
namespace {

FIRTH_ON_EVERY_TARGET(ClassifierKernel);

TEST_P(ClassifierKernel, AddsRowsOfAnyWidthUpToTheTablesEnd) {
  const std::vector<std::uint32_t> rows = {2, 0, 2};
  const std::vector<float> weights = {0.5F, 2, -1};
  Random random(1, Stream::kTest);
  for (const std::size_t width : {1, 4, 5, 16, 19, 25, 100, 147}) {
    std::vector<float> values(3 * width);
    for (float& value : values) value = random.uniform();
    std::vector<float> sum(padded<float>(width), 1);
    add_rows({values, width}, rows, weights, sum.data());
    double dot = 0;
    for (std::size_t d = 0; d < width; ++d) {
      EXPECT_NEAR(sum[d], 1 + 2 * values[d] - 0.5 * values[2 * width + d], 1e-5);
      dot += sum[d] * values[2 * width + d];
    }
    float score = 0;
    add_dots({values, width}, 2, std::span(sum).first(width), {&score, 1});
    EXPECT_NEAR(score, dot, 1e-3);
  }
}

TEST_P(ClassifierKernel, FindsTheTokensBetweenSpaces) {
  check_texts({" ", "\t", "\r\n", std::string(1, '\0'), "é", "\x1F", repeated("a", 31)},
              [](const std::string& text) {
                std::vector<std::uint32_t> expected;
                const auto in_token = [&](std::size_t at) {
                  return at < text.size() && text[at] != 0 && std::isspace(text[at] & 0xFF) == 0;
                };
                for (std::size_t at = 0; at <= text.size(); ++at) {
                  if (in_token(at) != in_token(at - 1)) expected.push_back(at);
                }
                std::vector<std::uint32_t> borders(text.size() + 1);
                borders.resize(2 * find_tokens(text, borders.data()));
                return borders == expected;
              });
}

TEST_P(ClassifierKernel, FollowsTheGradientOfEachLoss) {
  constexpr std::size_t kLabels = 21;
  const std::vector<std::uint32_t> targets = {3, 20};
  for (const bool softmax : {true, false}) {
    Matrix<float> rows(3, kLabels);  // Pooled, scores and moved.
    Random random(1, Stream::kTest);
    for (float& value : rows[0]) value = 10 * random.uniform() - 5;
    const OutputStep step = {.linear = true,
                             .pooled = rows[0].data(),
                             .scores = rows[1],
                             .softmax = softmax,
                             .targets = targets,
                             .margin = 1,
                             .rate = 0.5};
    score_outputs(step);
    const double loss = descend_outputs(step, rows[2].data());

    const auto truth = [&](std::size_t i) {
      return static_cast<double>(std::ranges::count(targets, i));
    };
    const auto odds = [&](std::size_t i) { return std::exp(rows[0][i] - truth(i)); };
    double sum = 0;
    for (std::size_t i = 0; i < kLabels; ++i) sum += odds(i);
    double expected = 0;
    for (std::size_t i = 0; i < kLabels; ++i) {
      const double p = odds(i) / (softmax ? sum : 1 + odds(i));
      const double share = truth(i) / (softmax ? 2 : 1);
      EXPECT_NEAR(rows[2][i], 0.5 * (share - p), 1e-5);
      expected -= share * std::log(p) + (softmax ? 0 : (1 - share) * std::log(1 - p));
    }
    EXPECT_NEAR(loss, expected, 1e-3);
  }
}

}  // namespace
}  // namespace firth
