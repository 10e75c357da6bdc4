// The tree of hierarchical softmax (Morin and Bengio, 2005), with short paths for frequent words.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/key_table.h"

namespace firth {

// Over n words it has n - 1 inner nodes, numbered from the root, 0, in order of falling weight.
class HuffmanTree {
 public:
  HuffmanTree() = default;
  // The counts do not rise.
  explicit HuffmanTree(std::span<const std::uint64_t> counts);

  // Calls `step(node, sign)` for each inner node from the word up to the root. The sign is 1 or -1
  // for the side that the word is on.
  template <class Visit>
  void walk(Id word, Visit visit) const {
    for (Link link = word_links_[word]; link != kNoParent; link = node_links_[link >> 1]) {
      visit(link >> 1, static_cast<std::int8_t>(1 - 2 * static_cast<int>(link & 1)));
    }
  }

  bool operator==(const HuffmanTree&) const = default;

 private:
  using Link = std::uint32_t;  // Twice the parent, plus the side.
  static constexpr Link kNoParent = 0xFFFFFFFF;

  std::vector<Link> word_links_;
  std::vector<Link> node_links_;
};

}  // namespace firth
