#include "base/key_table.h"

#include <algorithm>

#include "base/fail.h"

namespace firth {

Id KeyTable::insert(std::string_view key, std::uint64_t key_hash, std::size_t at) {
  if (size() == kMaxKeys) fail<DataError>("the input has more than {} distinct keys", kMaxKeys);
  bytes_ += key;
  offsets_.push_back(bytes_.size());
  index_[at] = (key_hash >> 32 << 32) | size();

  if (2 * size() > index_.size()) {
    std::vector<std::uint64_t> larger(2 * index_.size());
    for (const std::uint64_t cell : index_) {
      if (cell == 0) continue;
      std::size_t free = cell >> 32;
      while (larger[free & (larger.size() - 1)] != 0) ++free;
      larger[free & (larger.size() - 1)] = cell;
    }
    index_ = std::move(larger);
  }
  return static_cast<Id>(size() - 1);
}

std::vector<Id> KeyTable::add_all(const KeyTable& other) {
  constexpr std::size_t kAhead = 8;
  std::vector<Id> ids(other.size());
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (i + kAhead < ids.size()) {
      __builtin_prefetch(&index_[(hash(other[i + kAhead]) >> 32) & (index_.size() - 1)]);
    }
    ids[i] = add(other[i]);
  }
  return ids;
}

void KeyTable::clear() {
  bytes_.clear();
  offsets_.resize(1);
  std::ranges::fill(index_, 0);
}

}  // namespace firth
