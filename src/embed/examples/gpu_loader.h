// How a source of examples reaches a GPU.
#pragma once

#include <functional>
#include <span>

#include "gpu/memory.h"

namespace firth {

struct GpuLoader {
  // Sends ids to the device along with the next launch, and gives the address they will have.
  using Stage = std::function<const Id*(std::span<const Id>)>;

  std::size_t most_staged = 0;  // The most ids that one block stages.
  std::function<gpu::Block(std::size_t block, const Stage& stage)> describe;
};

}  // namespace firth
