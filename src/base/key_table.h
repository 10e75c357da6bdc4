// Numbers distinct strings in order of arrival. It is three flat arrays rather than a map, so that
// the model file can store them as they are and look keys up without rebuilding anything.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/hash.h"
#include "base/id.h"

namespace firth {

// Half the range of an id, which leaves a number for every node of a Huffman tree.
inline constexpr std::size_t kMaxKeys = (std::size_t{1} << 31) - 1;

// The index has a power of two of cells, probed linearly. A cell is 0 if free; otherwise its high
// half is the high half of the key's hash, which also picks the first cell, and its low half is
// the id plus one. Returns the position of the key's cell or of the free one that it would take,
// or `cells` if there is neither.
template <class CellAt, class KeyAt>
std::size_t probe(std::string_view key, std::uint64_t key_hash, std::size_t cells, CellAt cell_at,
                  KeyAt key_at) {
  const std::uint64_t tag = key_hash >> 32;
  for (std::size_t step = 0; step < cells; ++step) {
    const std::size_t at = (tag + step) & (cells - 1);
    const std::uint64_t cell = cell_at(at);
    if (cell == 0 || (cell >> 32 == tag && key_at(static_cast<Id>(cell) - 1) == key)) return at;
  }
  return cells;
}

class KeyTable {
 public:
  std::size_t size() const { return offsets_.size() - 1; }

  // Valid until the next `add`.
  std::string_view operator[](std::size_t id) const {
    return {bytes_.data() + offsets_[id], offsets_[id + 1] - offsets_[id]};
  }

  std::optional<Id> find(std::string_view key) const {
    const std::uint64_t cell = index_[position(key, hash(key))];
    return cell == 0 ? std::nullopt : std::optional(static_cast<Id>(cell) - 1);
  }

  // The key's id, which is the old `size()` if the key is new.
  Id add(std::string_view key) {
    const std::uint64_t key_hash = hash(key);
    const std::size_t at = position(key, key_hash);
    return index_[at] == 0 ? insert(key, key_hash, at) : static_cast<Id>(index_[at]) - 1;
  }

  // Adds all of another table's keys, and returns their ids here.
  std::vector<Id> add_all(const KeyTable& other);

  // Forgets the keys and keeps the memory.
  void clear();

  std::string_view bytes() const { return bytes_; }
  std::span<const std::uint64_t> offsets() const { return offsets_; }
  std::span<const std::uint64_t> index() const { return index_; }

 private:
  std::size_t position(std::string_view key, std::uint64_t key_hash) const {
    return probe(
        key, key_hash, index_.size(), [this](std::size_t at) { return index_[at]; },
        [this](Id id) { return (*this)[id]; });
  }
  Id insert(std::string_view key, std::uint64_t key_hash, std::size_t at);

  std::string bytes_;
  std::vector<std::uint64_t> offsets_ = {0};
  std::vector<std::uint64_t> index_ = std::vector<std::uint64_t>(4);
};

}  // namespace firth
