#include <queue>
#include <set>

#include "embed/examples/text_examples.h"
#include "embed/logistic_objective.h"
#include "embed/model_spec.h"
#include "embed/schedule.h"
#include "support/support.h"

namespace firth {
namespace {

class Batches : public testing::Test {
 protected:
  Batches() {
    options.dim = 8;
    options.epochs = 1;
    options.negative = 5;
    options.subsample = 0;
    options.rate = 0.1;
    options.optimizer = Optimizer::kSgd;
  }

  // Calls `visit` with each block's batch.
  void for_each_batch(const std::string& text,
                      const std::function<void(const ExampleBatch&)>& visit) {
    const std::vector<Path> inputs = {folder.write("text", text)};
    const Corpus corpus = read_corpus(inputs, options, WordFilter(options, {}, {}),
                                      Split::kBetweenTokens, {1, folder.path()});
    const TextExamples windows(corpus, {options, options});
    const LogisticObjective objective(corpus.vocabulary.counts, corpus.frequencies,
                                      {options, options}, Group());
    ExampleBatch batch;
    for (std::size_t block = 0; block < windows.blocks(); ++block) {
      Random random(1, Stream::kTest, block);
      batch.task.block = block;
      windows.load(batch);
      windows.make_examples(batch, random);
      objective.choose_outputs(batch, random);
      visit(batch);
    }
  }

  Folder folder;
  WordOptions options;
};

TEST_F(Batches, RadiusIsUniformAndWindowsCrossBlocksWhole) {
  constexpr int kWords = 30'000;  // All distinct, so that a word's id is its position.
  std::string text;
  for (int i = 0; i < kWords; ++i) text += std::to_string(i) + " ";
  options.window = 20;
  std::vector<int> left(kWords);
  std::vector<int> right(kWords);
  for_each_batch(text, [&](const ExampleBatch& batch) {
    for (const Step& step : batch.steps) {
      ASSERT_GE(step.inputs(), 1);
      ASSERT_LE(step.inputs(), kMaxSeparateInputs);
      for (std::uint32_t at = step.first; at < step.last; ++at) {
        if (at != step.centre) ++(at < step.centre ? left : right)[batch.inputs[step.centre]];
      }
    }
  });
  std::vector<double> radii(20);
  for (int word = 20; word < kWords - 20; ++word) {
    ASSERT_EQ(left[word], right[word]);
    ++radii.at(left[word] - 1);
  }
  EXPECT_LT(chi_square_excess(radii, std::vector(20, 1.0)), 4);
}

TEST_F(Batches, WindowsStayWithinTheirLine) {
  std::size_t steps = 0;
  for_each_batch(repeated("oak oak oak\nelm elm\nash\n", 3000), [&](const ExampleBatch& batch) {
    for (const Step& step : batch.steps) {
      for (std::uint32_t at = step.first; at < step.last; ++at)
        ASSERT_EQ(batch.inputs[at], batch.inputs[step.centre]);
    }
    steps += batch.steps.size();
  });
  EXPECT_EQ(steps, 5 * 3000);
}

TEST_F(Batches, SubsamplingKeepsTheStatedShare) {
  options.subsample = 0.01;
  std::vector<double> kept(3);
  for_each_batch(repeated(repeated("the ", 90) + repeated("oak ", 9) + "yew ", 1000),
                 [&](const ExampleBatch& batch) {
                   for (const Step& step : batch.steps) ++kept[batch.inputs[step.centre]];
                 });
  EXPECT_NEAR(kept[0], 90'000 * (std::sqrt(1 / 90.0) + 1 / 90.0), 400);
  EXPECT_NEAR(kept[1], 9'000 * (std::sqrt(1 / 9.0) + 1 / 9.0), 200);
  EXPECT_EQ(kept[2], 1000);
}

TEST_F(Batches, NegativesFollowThePowerOfTheCounts) {
  const std::string text =
      repeated(repeated("the ", 12) + repeated("oak ", 5) + "elm elm yew\n", 2000);
  for (const double power : {0.75, 0.0, -0.5, 2.0}) {
    options.negative_power = power;
    std::vector counts(5, std::vector<double>(4));  // Apart for each place, as places share draws.
    for_each_batch(text, [&](const ExampleBatch& batch) {
      for (std::size_t at = 0; at < batch.outputs.size(); ++at) {
        const Id word = batch.inputs[batch.steps[at / 6].centre];
        if (at % 6 == 0) {
          ASSERT_TRUE(batch.outputs[at] == word && batch.signs[at] == 1);
          continue;
        }
        ASSERT_EQ(batch.signs[at], batch.outputs[at] == word ? 0 : -1);
        ++counts[at % 6 - 1][batch.outputs[at]];
      }
    });
    const std::vector weights = {std::pow(12, power), std::pow(5, power), std::pow(2, power), 1.0};
    for (const auto& place : counts) EXPECT_LT(chi_square_excess(place, weights), 5) << power;
  }
}

TEST_F(Batches, SmallStepsMayShareNegatives) {
  const std::vector<std::uint64_t> counts(1000, 1);
  options.sampling = Sampling::kExact;
  ExampleBatch batch;
  for (const std::uint32_t inputs : {2, 2, 2, 1, 9, 1})
    batch.steps.push_back({1, 0, 1 + inputs, 0});
  batch.targets.assign(6, 0);
  Random random(1, Stream::kTest);
  Hyperparameters hyper(options, options);
  hyper.negatives_shared_by = 6;
  LogisticObjective(counts, counts, hyper, Group()).choose_outputs(batch, random);
  std::vector<bool> kept;
  for (auto at = batch.outputs.begin(); at + 6 != batch.outputs.end(); at += 6)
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
    schedule.sync();
    EXPECT_EQ(schedule.progress().loss, (0x1p28 + 49 * epoch) / 100);
    EXPECT_EQ(std::set(order.begin(), order.end()).size(), 50);
    orders.insert(order);
  }
  EXPECT_EQ(orders.size(), 3);
  EXPECT_EQ(position, 1);
}

}  // namespace
}  // namespace firth
