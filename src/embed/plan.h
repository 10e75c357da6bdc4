// One block's work, in keys. Leasing the keys turns it into a batch for the kernel.
#pragma once

#include <cstdint>
#include <vector>

#include "base/key_table.h"
#include "kernels/rounds.h"

namespace firth {

struct Plan {
  std::vector<Id> inputs;
  std::vector<Round> rounds;
  std::vector<Id> outputs;
  std::vector<std::int8_t> signs;
};

}  // namespace firth
