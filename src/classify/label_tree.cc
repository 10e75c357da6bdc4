#include "classify/label_tree.h"

namespace firth {

std::optional<LabelTree> LabelTree::of(Children children) {
  constexpr Id kNoParent = 0xFFFFFFFF;
  LabelTree tree;
  tree.children_ = std::move(children);
  tree.outputs_above_.assign(tree.root(), kNoParent);
  for (Id output = 0; output < tree.children_.size(); ++output) {
    for (const Id child : tree.children_[output]) {
      if (child >= tree.labels() + output || tree.outputs_above_[child] != kNoParent)
        return std::nullopt;
      tree.outputs_above_[child] = output;
    }
  }
  return tree;
}

LabelTree LabelTree::huffman(std::span<const std::uint64_t> counts) {
  std::vector<std::uint64_t> totals(counts.begin(), counts.end());
  Children children(counts.size() - 1);
  Id labels_left = counts.size();
  Id next_inner = counts.size();
  for (auto& pair : children) {
    for (Id& child : pair) {
      const bool takes_label = labels_left > 0 && (next_inner == totals.size() ||
                                                   totals[labels_left - 1] < totals[next_inner]);
      child = takes_label ? --labels_left : next_inner++;
    }
    totals.push_back(totals[pair[0]] + totals[pair[1]]);
  }
  return of(std::move(children)).value();
}

LabelTree LabelTree::renumbered(std::span<const Id> new_labels) const {
  Children children = children_;
  for (auto& pair : children) {
    for (Id& child : pair) child = child < labels() ? new_labels[child] : child;
  }
  return of(std::move(children)).value();
}

}  // namespace firth
