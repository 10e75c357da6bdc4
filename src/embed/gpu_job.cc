#include "embed/gpu_job.h"

#include "embed/examples/windows.h"

namespace firth {
namespace {

// Stores every word's Huffman path in full, so that each lane of a warp can fetch one node of it.
void add_paths(gpu::VectorJob& job, const LogisticObjective& objective, std::size_t words,
               gpu::Memory& memory) {
  std::vector<std::uint64_t> offsets = {0};
  std::vector<Id> rows;
  std::vector<std::int8_t> signs;
  for (Id word = 0; word < words; ++word) {
    objective.tree().walk(word, [&](Id node, std::int8_t sign) {
      rows.push_back(objective.word_rows() + node);
      signs.push_back(sign);
    });
    offsets.push_back(rows.size());
  }
  job.path_offsets = memory.copy(offsets);
  job.path_rows = memory.copy(rows);
  job.path_signs = memory.copy(signs);
}

}  // namespace

gpu::VectorJob make_gpu_job(const Hyperparameters& hyper,
                            std::span<const std::uint64_t> frequencies,
                            const LogisticObjective& objective, gpu::Memory& memory) {
  gpu::VectorJob job{.width = static_cast<std::uint32_t>(padded<float>(hyper.dim)),
                     .adagrad = hyper.adagrad,
                     .adagrad_floor = kAdagradFloor,
                     .bag = hyper.average,
                     .negatives = static_cast<std::uint32_t>(hyper.negative),
                     .window = static_cast<std::uint32_t>(hyper.window),
                     .full_radius = hyper.full_radius,
                     .margin = static_cast<std::uint32_t>(window_margin(hyper)),
                     .keep_below = memory.copy(Windows(frequencies, hyper).keep_below()),
                     .seed = static_cast<std::uint64_t>(hyper.seed)};
  if (job.negatives > 0)
    job.noise = memory.copy_table(AliasTable(negative_weights(frequencies, hyper.negative_power)));
  if (hyper.hierarchical) add_paths(job, objective, frequencies.size(), memory);
  return job;
}

void add_scratch(gpu::VectorJob& job, std::size_t warps, gpu::Memory& memory) {
  if (job.window == 0) job.margin = 0;
  job.room = job.source == gpu::Source::kWalks ? job.per_piece * (job.walk_length + 1)
                                               : job.per_piece + 2 * job.margin;
  job.scratch = memory.allocate<Id>(2 * job.room * warps);
}

}  // namespace firth
