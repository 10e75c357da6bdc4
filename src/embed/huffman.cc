#include "embed/huffman.h"

namespace firth {

HuffmanTree::HuffmanTree(std::span<const std::uint64_t> counts)
    : word_links_(counts.size(), kNoParent), node_links_(counts.size() - 1, kNoParent) {
  // Words and finished nodes each wait in order of weight, so the lightest is at the end of one.
  std::vector<double> weights(node_links_.size());
  std::size_t words = counts.size();
  std::size_t nodes = node_links_.size();
  for (std::size_t parent = node_links_.size(); parent-- > 0;) {
    for (const Link side : {0, 1}) {
      const bool node_waits = nodes > parent + 1;
      const Link link = 2 * static_cast<Link>(parent) + side;
      if (words > 0 &&
          (!node_waits || static_cast<double>(counts[words - 1]) <= weights[nodes - 1])) {
        word_links_[--words] = link;
        weights[parent] += static_cast<double>(counts[words]);
      } else {
        node_links_[--nodes] = link;
        weights[parent] += weights[nodes];
      }
    }
  }
}

}  // namespace firth
