// Keys with their counts.
#pragma once

#include <vector>

#include "base/key_table.h"

namespace firth {

struct Vocabulary {
  KeyTable keys;
  std::vector<std::uint64_t> counts;

  std::size_t size() const { return counts.size(); }
  // Adds to the key's count, and adds the key if it is new.
  Id add(std::string_view key, std::uint64_t count);
};

}  // namespace firth
