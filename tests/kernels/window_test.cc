#include "kernels/reference.h"
#include "kernels/targets.h"

namespace firth {
namespace {

FIRTH_ON_EVERY_TARGET(WindowKernel);

// A table for the kernel, and what it held at first.
struct TestTable {
  TestTable(std::size_t rows, std::size_t dim, bool adagrad, Random& random)
      : matrix(rows, padded<float>(dim) * (adagrad ? 2 : 1)),
        before(rows, std::vector<double>(dim)),
        slope(before) {
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::size_t d = 0; d < dim; ++d) {
        before[row][d] = matrix[row][d] =
            (random.uniform() - 0.5F) * 4 / std::pow(static_cast<float>(dim), 0.25F);
        if (adagrad) matrix[row][padded<float>(dim) + d] = kOldSquares;
      }
    }
  }
  static constexpr float kOldSquares = 0.25F;
  Matrix<float> matrix;
  Doubles before;
  Doubles slope;
};

struct Trial {
  Trial(std::size_t dimension, Slot inputs, Slot outputs, bool average, bool with_adagrad)
      : dim(dimension),
        adagrad(with_adagrad),
        random(dim, Stream::kTest, inputs, outputs),
        in(inputs + 1, dim, adagrad, random),
        out(outputs, dim, adagrad, random) {
    step.average = average;
    for (Slot i = 0; i < inputs; ++i) step.inputs.push_back(inputs - i);  // Row 0 is the centre.
    for (Slot o = 0; o < outputs; ++o) {
      step.outputs.push_back(outputs - 1 - o);
      step.signs.push_back(
          static_cast<std::int8_t>(o == 3 ? 0 : 1 - 2 * static_cast<int>(random.below(2))));
    }
  }

  double run(float rate, std::size_t times = 1) {
    std::vector<Slot> inputs = step.inputs;
    const auto centre = static_cast<std::uint32_t>(inputs.size() / 2);
    inputs.insert(inputs.begin() + centre, 0);
    const std::vector steps(times, Step{0, centre, static_cast<std::uint32_t>(inputs.size()),
                                        static_cast<std::uint32_t>(step.outputs.size())});
    std::vector<Slot> outputs;
    std::vector<std::int8_t> signs;
    for (std::size_t i = 0; i < times; ++i) {
      outputs.insert(outputs.end(), step.outputs.begin(), step.outputs.end());
      signs.insert(signs.end(), step.signs.begin(), step.signs.end());
    }
    return train_windows({.dim = dim,
                          .input_rows = {in.matrix.data(), in.matrix.stride()},
                          .output_rows = {out.matrix.data(), out.matrix.stride()},
                          .inputs = inputs,
                          .outputs = outputs,
                          .signs = signs,
                          .steps = steps,
                          .radius = 5,
                          .average = step.average,
                          .adagrad = adagrad,
                          .copy_hot_rows = copy_hot_rows,
                          .first_rate = rate,
                          .last_rate = rate});
  }

  // The largest difference from the reference, padding and AdaGrad's sums included, over the rate.
  double error(float rate) {
    const double loss = step.loss(in.before, out.before, &in.slope, &out.slope);
    double worst = std::abs(run(rate) - loss) / (1 + loss);
    for (const TestTable* table : {&in, &out}) {
      for (std::size_t row = 0; row < table->before.size(); ++row) {
        std::vector<double> expected(table->matrix.width());
        for (std::size_t d = 0; d < dim; ++d) {
          const double slope = table->slope[row][d];
          const double squares = TestTable::kOldSquares + slope * slope;
          expected[d] = table->before[row][d] +
                        rate * slope / (adagrad ? std::sqrt(squares + kAdagradFloor) : 1);
          if (adagrad) expected[padded<float>(dim) + d] = squares;
        }
        for (std::size_t d = 0; d < expected.size(); ++d) {
          const double miss =
              std::abs(table->matrix[row][d] - expected[d]) / (1 + std::abs(expected[d])) / rate;
          if (!(miss <= worst)) worst = miss;
        }
      }
    }
    return worst;
  }

  std::size_t dim;
  bool adagrad;
  bool copy_hot_rows = false;
  Random random;
  TestTable in;
  TestTable out;
  ReferenceStep step;
};

TEST_P(WindowKernel, MatchesTheReferenceAtEveryShape) {
  for (const int mode : {0, 1, 2, 3}) {
    const bool average = mode % 2 == 1;
    const bool adagrad = mode >= 2;
    const double allowed = adagrad ? 5e-3 : 2e-4;  // NEON's reciprocal root has eight bits.
    for (const std::size_t dim : {1, 3, 8, 17, 50, 100, 128, 301}) {
      for (const Slot inputs : {1, 2, 7, average ? 40 : 16}) {
        EXPECT_LT(Trial(dim, inputs, 6, average, adagrad).error(0.1F), allowed)
            << mode << " " << dim << " " << inputs;
      }
    }
    for (Slot outputs = 1; outputs <= 26; ++outputs) {
      EXPECT_LT(Trial(53, 3, outputs, average, adagrad).error(0.1F), allowed)
          << mode << " " << outputs;
    }
  }
}

TEST_P(WindowKernel, MovesAlongFiniteDifferencesOfTheLoss) {
  constexpr double kNudge = 1e-6;
  for (const bool average : {false, true}) {
    Trial trial(11, 4, 9, average, false);
    trial.run(1);
    for (TestTable* table : {&trial.in, &trial.out}) {
      for (std::size_t cell = 0; cell < table->before.size() * trial.dim; ++cell) {
        double& value = table->before[cell / trial.dim][cell % trial.dim];
        const double start = value;
        const auto loss_at = [&](double moved) {
          value = moved;
          return trial.step.loss(trial.in.before, trial.out.before);
        };
        const double downhill = (loss_at(start - kNudge) - loss_at(start + kNudge)) / (2 * kNudge);
        value = start;
        EXPECT_NEAR(table->matrix[cell / trial.dim][cell % trial.dim] - start, downhill, 2e-4);
      }
    }
  }
}

TEST_P(WindowKernel, GivesARowThatIsNamedTwiceBothUpdates) {
  for (const bool average : {false, true}) {
    Trial trial(20, 3, 6, average, false);
    trial.step.inputs = {1, 2, 1};
    trial.step.outputs = {0, 1, 1, 2, 0, 1};
    EXPECT_LT(trial.error(1e-3F), 2e-2);  // A lost update would be near 1.
  }
}

TEST_P(WindowKernel, GivesTheSameOnCopiesOfHotRows) {
  for (const int mode : {0, 1, 2, 3}) {
    Trial plain(21, 3, 6, mode % 2 == 1, mode >= 2);
    Trial copied(21, 3, 6, mode % 2 == 1, mode >= 2);
    copied.copy_hot_rows = true;
    EXPECT_EQ(copied.run(0.01F, 200), plain.run(0.01F, 200));
    const std::size_t size = 6 * plain.out.matrix.stride();
    EXPECT_THAT(copy_of(std::span<const float>(copied.out.matrix.data(), size)),
                testing::Pointwise(testing::FloatNear(1e-4F),
                                   copy_of(std::span<const float>(plain.out.matrix.data(), size))));
  }
}

TEST_P(WindowKernel, SumsALongLossExactly) {
  Trial trial(8, 4, 6, false, false);
  const double one = trial.step.loss(trial.in.before, trial.out.before);
  EXPECT_NEAR(trial.run(0, 20'000) / 20'000, one, one * 1e-5);
}

TEST_P(WindowKernel, ReportsAScoreThatIsNotFinite) {
  for (const float bad : {std::nanf(""), std::numeric_limits<float>::infinity()}) {
    Trial trial(8, 2, 6, false, false);
    trial.in.matrix[1][0] = bad;
    EXPECT_TRUE(std::isnan(trial.run(0.1F)));
  }
}

}  // namespace
}  // namespace firth
