// The Huffman tree of a hierarchical classifier. It breaks ties and numbers its nodes as fastText
// does, so that the output rows mean the same in both.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "base/id.h"

namespace firth {

// Nodes below `labels()` are the labels. Inner node `labels() + n` has output n, whose sigmoid is
// the probability of its second child.
class LabelTree {
 public:
  LabelTree() = default;
  explicit LabelTree(std::span<const std::uint64_t> counts);

  std::size_t labels() const { return children_.size() + 1; }
  Id root() const { return 2 * children_.size(); }
  const std::array<Id, 2>& children(Id output) const { return children_[output]; }

  // Calls `visit(output, is_second_child)` for each inner node from the label up to the root.
  template <class Visit>
  void walk(Id label, const Visit& visit) const {
    for (Id node = label; node != root(); node = labels() + outputs_above_[node])
      visit(outputs_above_[node], children_[outputs_above_[node]][1] == node);
  }

 private:
  std::vector<std::array<Id, 2>> children_;
  std::vector<Id> outputs_above_;
};

}  // namespace firth
