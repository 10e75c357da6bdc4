#include "kernels/history.h"

#include <cmath>
#include <numeric>

#include "kernels/targets.h"
#include "support/support.h"

namespace firth::history_kernel {

constexpr std::size_t kItems = 12;
constexpr std::size_t kRows = kItems + 3;  // With the attributes. The ages' rows follow.
constexpr std::size_t kAgeRows = 3;
using Table = std::vector<std::vector<double>>;

// One minibatch, whose rows are numbered as in the table.
HistoryExamples random_examples(std::size_t count, std::size_t dim, Random& random) {
  const auto below = [&](std::size_t bound) {
    return static_cast<std::uint32_t>(random.below(bound));
  };
  HistoryExamples all;
  for (std::size_t example = 0; example < count; ++example) {
    for (std::size_t n = 0; n <= example % 3; ++n)
      all.members.push_back({below(kItems), random.uniform(), below(kAgeRows)});
    for (std::size_t n = 0; n <= example % 2; ++n)
      all.targets.push_back({below(kItems), random.uniform()});
    all.examples.push_back({static_cast<std::uint32_t>(all.members.size()),
                            static_cast<std::uint32_t>(all.targets.size())});
    for (std::size_t at = 0; at < dim; at += 16) all.kept.push_back(below(1 << 16));
  }
  all.links = {{1, kItems, 0.5F}, {1, kItems + 1, 0.5F}, {4, kItems + 1, 1}, {7, kItems + 2, 2}};
  all.negatives = {4, 0, 9, 4, 1, 11, 6};
  all.gains.assign(kRows, 1);
  all.minibatches.push_back({kRows, static_cast<std::uint32_t>(all.links.size())});
  return all;
}

// The weighted loss that the kernel descends, and the plain one that it reports.
std::pair<double, double> losses(const HistoryExamples& all, Table rows) {
  const std::size_t dim = rows[0].size();
  for (const auto& [item, attribute, weight] : all.links) {
    for (std::size_t i = 0; i < dim; ++i) rows[item][i] += weight * rows[attribute][i];
  }
  std::pair<double, double> sums;
  for (std::size_t example = 0; example < all.size(); ++example) {
    const auto [begin, end] = std::pair(all.examples[example], all.examples[example + 1]);
    std::vector<double> user(dim);
    for (std::size_t at = begin.members; at < end.members; ++at) {
      const auto [row, weight, age] = all.members[at];
      for (std::size_t i = 0; i < dim; ++i) {
        const int kept = all.kept[example * divide_up(dim, 16) + i / 16] >> i % 16 & 1;
        user[i] += 2 * kept * weight * std::exp(rows[kRows + age][0]) * rows[row][i];
      }
    }
    const auto odds = [&](std::size_t row) {
      return std::exp(std::inner_product(user.begin(), user.end(), rows[row].begin(), 0.0));
    };
    double total = 0;
    for (const std::uint32_t negative : all.negatives) total += odds(negative);
    for (std::size_t at = begin.targets; at < end.targets; ++at) {
      const double loss = std::log1p(total / odds(all.targets[at].row));
      sums.first += all.targets[at].weight * loss;
      sums.second += loss / (end.targets - begin.targets);
    }
  }
  return sums;
}

FIRTH_ON_EVERY_TARGET(HistoryKernel);

// With sums of squares this large, a step of AdaGrad at their root is the gradient itself.
TEST_P(HistoryKernel, StepsFollowTheGradientOfTheLoss) {
  for (const auto& [dim, count] : {std::pair(5U, 3U), {16, 128}, {70, 21}}) {
    Random random(1, Stream::kTest, dim);
    const HistoryExamples all = random_examples(count, dim, random);
    const std::size_t width = padded<float>(dim);
    Matrix<float> memory(kRows + kAgeRows, 2 * width);
    Table table(memory.rows(), std::vector<double>(dim));
    for (std::size_t row = 0; row < memory.rows(); ++row) {
      std::ranges::fill(memory[row].subspan(width), 1e8F);
      for (std::size_t i = 0; i < dim; ++i)
        table[row][i] = memory[row][i] = 0.5F * (random.uniform() - 0.5F);
    }
    std::vector<Slot> slots(memory.rows());
    std::iota(slots.begin(), slots.end(), 0);
    const std::vector<float> age_gains(kAgeRows, 1);
    const Rows rows = {memory.data(), memory.stride()};
    Matrix<float> scratch;
    const double loss = train_histories({dim, all, rows, std::span(slots).first(kRows), rows,
                                         std::span(slots).subspan(kRows), age_gains, 1e4},
                                        scratch);
    const auto [weighted, plain] = losses(all, table);
    EXPECT_NEAR(loss, plain, 1e-4 * plain);
    for (std::size_t row = 0; row < memory.rows(); ++row) {
      for (const std::size_t i : {0U, dim / 2, dim - 1}) {
        Table moved = table;
        moved[row][i] += 1e-6;
        const double slope = (losses(all, moved).first - weighted) / 1e-6;
        EXPECT_NEAR(memory[row][i] - table[row][i], -slope, 2e-3 * (0.1 + std::abs(slope)))
            << dim << " dimensions, row " << row << ", column " << i;
      }
      for (std::size_t i = dim; i < width; ++i) EXPECT_EQ(memory[row][i], 0);
    }
  }
}

}  // namespace firth::history_kernel
