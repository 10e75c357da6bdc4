#include <queue>
#include <set>

#include "embed/objective.h"
#include "embed/passages.h"
#include "embed/schedule.h"
#include "embed/subject.h"
#include "support/support.h"

namespace firth {
namespace {

class Planning : public testing::Test {
 protected:
  Planning() {
    options.dim = 8;
    options.negative = 5;
    options.subsample = 0;
  }

  // Calls `visit` with each block's plan.
  void plan_epoch(const std::string& text, const std::function<void(const Plan&)>& visit) {
    const std::vector<Path> inputs = {folder.write("text", text)};
    const Corpus corpus = read_corpus(inputs, options, WordFilter(options, {}, {}),
                                      Split::kBetweenTokens, {1, folder.path()});
    const Passages windows(corpus, recipe_of(options));
    const Objective objective(corpus.vocabulary.counts, corpus.frequencies, options, Group());
    Plan plan;
    for (std::size_t block = 0; block < windows.blocks(); ++block) {
      Random random(1, Stream::kTest, block);
      plan.task.block = block;
      windows.load(plan);
      windows.arrange(plan, random);
      objective.choose_outputs(plan, random);
      visit(plan);
    }
  }

  Folder folder;
  WordOptions options;
};

TEST_F(Planning, ReachIsUniformAndWindowsCrossBlocksWhole) {
  constexpr int kWords = 30'000;  // All distinct, so that a word's id is its position.
  std::string text;
  for (int i = 0; i < kWords; ++i) text += std::to_string(i) + " ";
  options.window = 20;
  std::vector<int> left(kWords);
  std::vector<int> right(kWords);
  plan_epoch(text, [&](const Plan& plan) {
    for (const Round& round : plan.rounds) {
      ASSERT_GE(round.inputs(), 1);
      ASSERT_LE(round.inputs(), kMaxSeparateInputs);
      for (std::uint32_t at = round.first; at < round.last; ++at) {
        if (at != round.centre) ++(at < round.centre ? left : right)[plan.inputs[round.centre]];
      }
    }
  });
  std::vector<double> reaches(20);
  for (int word = 20; word < kWords - 20; ++word) {
    ASSERT_EQ(left[word], right[word]);
    ++reaches.at(left[word] - 1);
  }
  EXPECT_LT(chi_square_excess(reaches, std::vector(20, 1.0)), 4);
}

TEST_F(Planning, WindowsStayWithinTheirLine) {
  std::size_t rounds = 0;
  plan_epoch(repeated("oak oak oak\nelm elm\nash\n", 3000), [&](const Plan& plan) {
    for (const Round& round : plan.rounds) {
      for (std::uint32_t at = round.first; at < round.last; ++at)
        ASSERT_EQ(plan.inputs[at], plan.inputs[round.centre]);
    }
    rounds += plan.rounds.size();
  });
  EXPECT_EQ(rounds, 5 * 3000);
}

TEST_F(Planning, SubsamplingKeepsTheStatedShare) {
  options.subsample = 0.01;
  std::vector<double> kept(3);
  plan_epoch(repeated(repeated("the ", 90) + repeated("oak ", 9) + "yew ", 1000),
             [&](const Plan& plan) {
               for (const Round& round : plan.rounds) ++kept[plan.inputs[round.centre]];
             });
  EXPECT_NEAR(kept[0], 90'000 * (std::sqrt(1 / 90.0) + 1 / 90.0), 400);
  EXPECT_NEAR(kept[1], 9'000 * (std::sqrt(1 / 9.0) + 1 / 9.0), 200);
  EXPECT_EQ(kept[2], 1000);
}

TEST_F(Planning, NegativesFollowThePowerOfTheCounts) {
  const std::string text =
      repeated(repeated("the ", 12) + repeated("oak ", 5) + "elm elm yew\n", 2000);
  for (const double power : {0.75, 0.0, -0.5, 2.0}) {
    options.negative_power = power;
    std::vector counts(5, std::vector<double>(4));  // Apart for each place, as places share draws.
    plan_epoch(text, [&](const Plan& plan) {
      for (std::size_t at = 0; at < plan.outputs.size(); ++at) {
        const Id word = plan.inputs[plan.rounds[at / 6].centre];
        if (at % 6 == 0) {
          ASSERT_TRUE(plan.outputs[at] == word && plan.signs[at] == 1);
          continue;
        }
        ASSERT_EQ(plan.signs[at], plan.outputs[at] == word ? 0 : -1);
        ++counts[at % 6 - 1][plan.outputs[at]];
      }
    });
    const std::vector weights = {std::pow(12, power), std::pow(5, power), std::pow(2, power), 1.0};
    for (const auto& place : counts) EXPECT_LT(chi_square_excess(place, weights), 5) << power;
  }
}

TEST_F(Planning, SmallRoundsMayShareNegatives) {
  const std::vector<std::uint64_t> counts(1000, 1);
  options.sampling = Sampling::kExact;
  Plan plan;
  for (const std::uint32_t inputs : {2, 2, 2, 1, 9, 1})
    plan.rounds.push_back({1, 0, 1 + inputs, 0});
  plan.targets.assign(6, 0);
  Random random(1, Stream::kTest);
  Objective(counts, counts, options, Group()).choose_outputs(plan, random, 6);
  std::vector<bool> kept;
  for (auto at = plan.outputs.begin(); at + 6 != plan.outputs.end(); at += 6)
    kept.push_back(std::equal(at, at + 6, at + 6));
  EXPECT_THAT(kept, ElementsAre(true, true, false, false, false));
}

TEST(Huffman, IsAnOptimalPrefixCode) {
  std::vector<std::uint64_t> counts;
  for (std::uint64_t rank = 1; rank <= 300; ++rank)
    counts.push_back(6'000'000'000 / (rank * rank * rank * rank));
  const HuffmanTree tree(counts);
  std::uint64_t cost = 0;
  double total = 0;
  for (Id word = 0; word < counts.size(); ++word) {
    double probability = 1;  // With any scores at the nodes, the words' chances must sum to 1.
    tree.walk(word, [&](Id node, std::int8_t sign) {
      cost += counts[word];
      probability /= 1 + std::exp(-sign * std::sin(node + 1.0));
    });
    total += probability;
  }
  EXPECT_NEAR(total, 1, 1e-12);

  std::priority_queue heap(counts.begin(), counts.end(), std::greater<>());
  std::uint64_t least = 0;
  while (heap.size() > 1) {
    std::uint64_t merged = 0;
    for (int i = 0; i < 2; ++i, heap.pop()) merged += heap.top();
    least += merged;
    heap.push(merged);
  }
  EXPECT_EQ(cost, least);
}

TEST(Schedule, ShufflesEveryEpochAndAveragesItsLossInDoublePrecision) {
  Schedule schedule(50, {0, 50}, 3, 1, Group());
  std::set<std::vector<std::size_t>> orders;
  double position = 0;
  for (int epoch = 1; epoch <= 3; ++epoch) {
    std::vector<std::size_t> order;
    while (const auto task = schedule.take()) {
      EXPECT_EQ(task->start, std::exchange(position, task->end));
      order.push_back(task->block);
      schedule.finish(*task, {.loss = order.size() == 1 ? 0x1p28 : epoch, .examples = 2});
    }
    schedule.settle();
    EXPECT_EQ(schedule.progress().loss, (0x1p28 + 49 * epoch) / 100);
    EXPECT_EQ(std::set(order.begin(), order.end()).size(), 50);
    orders.insert(order);
  }
  EXPECT_EQ(orders.size(), 3);
  EXPECT_EQ(position, 1);
}

}  // namespace
}  // namespace firth
