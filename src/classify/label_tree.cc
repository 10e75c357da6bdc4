#include "classify/label_tree.h"

namespace firth {

LabelTree::LabelTree(std::span<const std::uint64_t> counts)
    : counts_(counts.begin(), counts.end()),
      children_(counts.size() - 1),
      outputs_above_(2 * children_.size()) {
  Id labels_left = counts.size();
  Id next_inner = counts.size();
  for (Id output = 0; output < children_.size(); ++output) {
    for (Id& child : children_[output]) {
      const bool takes_label = labels_left > 0 && (next_inner == counts_.size() ||
                                                   counts_[labels_left - 1] < counts_[next_inner]);
      child = takes_label ? --labels_left : next_inner++;
      outputs_above_[child] = output;
    }
    counts_.push_back(counts_[children_[output][0]] + counts_[children_[output][1]]);
  }
}

}  // namespace firth
