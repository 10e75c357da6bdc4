#include "gpu/memory.h"
#include "gpu/test_device.h"

namespace firth {
namespace {

// Every step updates one output row, as all do the root of a Huffman tree. Each warp has a document
// of its own, whose row starts as (1, 1, 1, 1). Of a document's words, three in four lie on the
// root's positive side. Returns the root's first number.
float train_root(const std::shared_ptr<gpu::Device>& device, std::uint32_t warps,
                 std::uint32_t steps_each, float rate) {
  constexpr std::uint32_t kWidth = 4;
  gpu::Memory memory(device);
  std::vector<Id> words(steps_each + 3);
  for (std::size_t at = 0; at < words.size(); at += 4) words[at] = 1;
  const Id* const text = memory.copy(words);
  std::vector<gpu::Block> blocks(warps);
  for (Id i = 0; i < warps; ++i)
    blocks[i] = {.keys = text + i % 4, .size = steps_each, .last = steps_each, .first_row = i};
  const gpu::VectorJob job{.input_rows = memory.copy(std::vector(warps * kWidth, 1.0F)),
                           .output_rows = memory.copy(std::vector(kWidth, 0.0F)),
                           .trained = memory.copy(std::vector<std::uint8_t>(warps)),
                           .width = kWidth,
                           .path_offsets = memory.copy(std::vector<std::uint64_t>{0, 1, 2}),
                           .path_rows = memory.copy(std::vector<Id>{0, 0}),
                           .path_signs = memory.copy(std::vector<std::int8_t>{1, -1}),
                           .owned = true,
                           .keep_below = memory.copy(std::vector(2, ~0U)),
                           .per_piece = steps_each,
                           .scratch = memory.allocate<Id>(2 * steps_each * warps),
                           .room = steps_each,
                           .blocks = memory.copy(blocks),
                           .block_count = warps,
                           .pieces = 1,
                           .first_rate = rate,
                           .last_rate = rate,
                           .report = memory.copy(std::vector<gpu::Report>(1))};
  device->launch(job, warps);
  device->wait();
  float first = 0;
  memory.download(std::span(&first, 1), job.output_rows);
  return first;
}

// At so low a rate the score stays near 0, and four steps add (3 - 1) / 2 times the rate.
TEST_F(OnGpu, EmulatedWarpsLoseTheUpdatesThatCollide) {
  constexpr float kRate = 1e-6;
  const auto share_kept = [](std::uint32_t warps, std::uint64_t seed) {
    return train_root(gpu::open_emulator(8, seed), warps, 200, kRate) / (warps * 50 * kRate);
  };
  EXPECT_NEAR(share_kept(1, 1), 1, 1e-3);
  const float kept = share_kept(32, 1);
  EXPECT_GT(kept, 0.02);
  EXPECT_LT(kept, 0.25);
  EXPECT_EQ(share_kept(32, 1), kept);
  EXPECT_NE(share_kept(32, 2), kept);
}

// The best score is log 3. If the first steps of all warps were added up, it would be 40.
TEST_F(OnGpu, TheRootOfTheTreeConvergesAtTheWidthOfAnH100) {
  device = std::make_shared<TestDevice>(gpu::kH100Multiprocessors);
  EXPECT_NEAR(4 * train_root(device, 1584, 24, 0.025), std::log(3), 0.8);
}

}  // namespace
}  // namespace firth
