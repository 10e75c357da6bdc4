#include <numeric>

#include "gpu/memory.h"
#include "gpu/test_device.h"
#include "kernels/reference.h"

namespace firth {
namespace {

// One step, whose centre is the second key of a text, with random rows.
struct GpuRound {
  static constexpr std::size_t kRows = 400;
  static constexpr float kRate = 0.25;

  std::size_t dim;
  std::vector<Id> text;
  std::uint32_t negatives;
  std::uint32_t path;
  bool bag;
  bool adagrad;
  bool frozen = false;  // The text is then one word, and row 7 its document.

  std::size_t stride() const { return padded<float>(dim) * (adagrad ? 2 : 1); }

  std::vector<float> random_rows(std::uint64_t seed) const {
    Random random(seed, Stream::kTest);
    std::vector<float> rows(kRows * stride());
    for (std::size_t at = 0; at < rows.size(); ++at) {
      if (at % padded<float>(dim) >= dim) continue;
      const bool square = at % stride() >= dim;
      rows[at] =
          square ? random.uniform() : (random.uniform() - 0.5F) * 3 / std::sqrt(std::sqrt(dim));
    }
    return rows;
  }

  Doubles values(const std::vector<float>& rows) const {
    Doubles table;
    for (std::size_t at = 0; at < rows.size(); at += stride())
      table.emplace_back(&rows[at], &rows[at] + dim);
    return table;
  }

  void expect_moved(std::vector<float> rows, const Doubles& slopes,
                    const std::vector<float>& after) const {
    for (std::size_t row = 0; row < kRows; ++row) {
      for (std::size_t d = 0; d < dim; ++d) {
        double step = slopes[row][d];
        float* const at = &rows[row * stride() + d];
        if (adagrad) step /= std::sqrt((at[stride() / 2] += step * step) + kAdagradFloor);
        *at += kRate * step;
      }
    }
    float worst = 0;
    for (std::size_t at = 0; at < rows.size(); ++at)
      worst = std::max(std::abs(rows[at] - after[at]), worst);
    EXPECT_LT(worst, 1e-4);
    EXPECT_TRUE(std::isfinite(std::reduce(after.begin(), after.end())));
  }

  void check(const std::shared_ptr<gpu::Device>& device) const {
    SCOPED_TRACE(
        testing::PrintToString(std::tuple(dim, text.size(), negatives, path, bag, adagrad)));
    const std::size_t centre = frozen ? 0 : 1;
    const Id target = text[centre];
    ReferenceStep reference{.inputs = text, .average = bag};
    reference.inputs.erase(reference.inputs.begin() + centre);
    if (frozen) reference.inputs = {7};
    for (Id node = 0; node < path; ++node) {
      reference.outputs.push_back(50 + node);
      reference.signs.push_back(node % 3 == 0 ? 1 : -1);
    }
    std::vector<std::uint64_t> offsets(target + 2);
    offsets.back() = path;
    std::vector<double> noise(kRows);
    std::fill(noise.begin() + 100, noise.end(), 1);
    const std::vector<float> inputs = random_rows(1);
    const std::vector<float> outputs = random_rows(2);

    gpu::Memory memory(device);
    const gpu::Block block{.keys = memory.copy(text),
                           .size = text.size(),
                           .first = centre,
                           .last = centre + 1,
                           .first_row = 7};
    const gpu::VectorJob job{.input_rows = memory.copy(inputs),
                             .output_rows = memory.copy(outputs),
                             .trained = memory.copy(std::vector<std::uint8_t>(kRows)),
                             .width = static_cast<std::uint32_t>(padded<float>(dim)),
                             .adagrad = adagrad,
                             .adagrad_floor = kAdagradFloor,
                             .bag = bag,
                             .negatives = negatives,
                             .noise = memory.copy_table(AliasTable(noise)),
                             .path_offsets = path > 0 ? memory.copy(offsets) : nullptr,
                             .path_rows = memory.copy(reference.outputs),
                             .path_signs = memory.copy(reference.signs),
                             .source = frozen ? gpu::Source::kNewDocuments : gpu::Source::kText,
                             .owned = frozen,
                             .window = 50,
                             .full_radius = true,
                             .margin = 50,
                             .keep_below = memory.copy(std::vector(kRows, ~0U)),
                             .scratch = memory.allocate<Id>(200),
                             .room = 100,
                             .blocks = memory.copy(std::span(&block, 1)),
                             .block_count = 1,
                             .pieces = 1,
                             .epochs = 1,
                             .first_rate = kRate,
                             .last_rate = kRate,
                             .report = memory.copy(std::vector<gpu::Report>(1))};
    device->launch(job, 1);
    device->wait();
    std::vector<float> new_inputs = inputs;
    std::vector<float> new_outputs = outputs;
    gpu::Report report;
    memory.download(new_inputs, job.input_rows);
    memory.download(new_outputs, job.output_rows);
    memory.download(std::span(&report, 1), job.report);

    // The negatives were drawn on the device, and are those rows of noise that have moved.
    for (Id row = 0; row < kRows && negatives > 0; ++row) {
      if (row != target && (row < 100 || new_outputs[row * stride()] == outputs[row * stride()]))
        continue;
      reference.outputs.push_back(row);
      reference.signs.push_back(row == target ? 1 : -1);
    }
    ASSERT_EQ(reference.outputs.size(), path + negatives + (negatives > 0 ? 1 : 0));
    const Doubles still(kRows, std::vector<double>(dim));
    Doubles in_slopes = still;
    Doubles out_slopes = still;
    const double loss = reference.loss(values(inputs), values(outputs), &in_slopes, &out_slopes);
    EXPECT_NEAR(report.loss, loss, 1e-4 * loss);
    EXPECT_EQ(report.examples, bag ? 1 : text.size() - 1);
    EXPECT_EQ(report.predictions, report.examples * reference.outputs.size());
    expect_moved(inputs, in_slopes, new_inputs);
    expect_moved(outputs, frozen ? still : out_slopes, new_outputs);
  }
};

std::vector<Id> distinct_keys(std::size_t count) {
  std::vector<Id> keys(count);
  std::iota(keys.begin(), keys.end(), 10);
  return keys;
}

TEST_F(OnGpu, ARoundMatchesTheReference) {
  for (const bool bag : {false, true}) {
    for (const bool adagrad : {false, true}) {
      GpuRound{1, distinct_keys(2), 1, 0, bag, adagrad}.check(device);
      GpuRound{100, distinct_keys(11), 5, 0, bag, adagrad}.check(device);
      GpuRound{128, distinct_keys(4), 0, 32, bag, adagrad}.check(device);
      GpuRound{130, distinct_keys(bag ? 40 : 8), 5, 14, bag, adagrad}.check(device);
    }
    GpuRound{1100, distinct_keys(7), 3, 7, bag, bag}.check(device);
  }
}

TEST_F(OnGpu, AnInputNamedTwiceGetsBothUpdates) {
  for (const bool bag : {false, true})
    GpuRound{20, {3, 4, 3, 5, 3}, 5, 0, bag, false}.check(device);
}

TEST_F(OnGpu, InferenceMovesOnlyTheDocument) {
  for (const bool adagrad : {false, true})
    GpuRound{140, {3}, 0, 9, true, adagrad, true}.check(device);
}

}  // namespace
}  // namespace firth
