#include "base/shared_keys.h"

#include <algorithm>
#include <array>

namespace firth {

// A large table outgrows the cache, and a look-up then waits for three reads in turn. So each of
// the three is prefetched for a batch of keys first.
std::vector<Id> SharedKeys::find_all(const KeyTable& chunk) const {
  constexpr std::size_t kBatch = 128;
  std::vector<Id> ids(chunk.size());
  std::array<std::uint64_t, kBatch> hashes{};
  std::array<const std::uint64_t*, kBatch> likely{};  // The offset of a key with the same hash.
  for (std::size_t first = 0; first < ids.size(); first += kBatch) {
    const std::size_t count = std::min(kBatch, ids.size() - first);
    for (std::size_t i = 0; i < count; ++i) hashes[i] = hash(chunk[first + i]);
    std::unique_lock entering(turnstile_);
    const std::shared_lock lock(mutex_);
    entering.unlock();

    const auto index = keys_.index();
    const auto offsets = keys_.offsets();
    const std::size_t mask = index.size() - 1;
    for (std::size_t i = 0; i < count; ++i) __builtin_prefetch(&index[(hashes[i] >> 32) & mask]);
    for (std::size_t i = 0; i < count; ++i) {
      std::size_t at = (hashes[i] >> 32) & mask;
      while (index[at] != 0 && index[at] >> 32 != hashes[i] >> 32) at = (at + 1) & mask;
      likely[i] = &offsets[std::max<Id>(1, static_cast<Id>(index[at])) - 1];
      __builtin_prefetch(likely[i]);
    }
    for (std::size_t i = 0; i < count; ++i) __builtin_prefetch(keys_.bytes().data() + *likely[i]);
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t at = probe(
          chunk[first + i], hashes[i], index.size(), [&](std::size_t each) { return index[each]; },
          [&](Id id) { return keys_[id]; });
      ids[first + i] = static_cast<Id>(index[at]) - 1;  // A free cell gives `kAbsent`.
    }
  }
  return ids;
}

void SharedKeys::add_absent(const KeyTable& chunk, std::span<Id> ids) {
  constexpr std::size_t kAhead = 8;
  std::vector<Id> absent;
  for (Id id = 0; id < ids.size(); ++id) {
    if (ids[id] == kAbsent) absent.push_back(id);
  }
  if (absent.empty()) return;
  const std::scoped_lock entering(turnstile_);
  const std::scoped_lock lock(mutex_);
  for (std::size_t i = 0; i < absent.size(); ++i) {
    if (const auto index = keys_.index(); i + kAhead < absent.size())
      __builtin_prefetch(&index[(hash(chunk[absent[i + kAhead]]) >> 32) & (index.size() - 1)]);
    ids[absent[i]] = keys_.add(chunk[absent[i]]);
  }
}

}  // namespace firth
