// The binary tree of a hierarchical classifier, whose leaves are its labels.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "base/id.h"

namespace firth {

// Nodes below `labels()` are the labels. Inner node `labels() + n` has output n, whose sigmoid is
// the probability of its second child.
class LabelTree {
 public:
  using Children = std::vector<std::array<Id, 2>>;  // Of each inner node.

  LabelTree() = default;
  // None unless every node but the last is once a child of a later one.
  static std::optional<LabelTree> of(Children children);
  // It breaks ties and numbers its nodes as fastText does, so that output rows mean the same in
  // both.
  static LabelTree huffman(std::span<const std::uint64_t> counts);

  bool operator==(const LabelTree&) const = default;
  LabelTree renumbered(std::span<const Id> new_labels) const;

  std::size_t labels() const { return children_.size() + 1; }
  Id root() const { return 2 * children_.size(); }
  const Children& children() const { return children_; }

  // Calls `visit(output, is_second_child)` for each inner node from the label up to the root.
  template <class Visit>
  void walk(Id label, const Visit& visit) const {
    for (Id node = label; node != root(); node = labels() + outputs_above_[node])
      visit(outputs_above_[node], children_[outputs_above_[node]][1] == node);
  }

 private:
  Children children_;
  std::vector<Id> outputs_above_;
};

}  // namespace firth
