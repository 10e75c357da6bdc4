#include "classify/label_tree.h"

namespace firth {

LabelTree::LabelTree(std::span<const std::uint64_t> counts)
    : children_(counts.size() - 1), outputs_above_(2 * children_.size()) {
  std::vector<std::uint64_t> totals(counts.begin(), counts.end());
  Id labels_left = counts.size();
  Id next_inner = counts.size();
  for (Id output = 0; output < children_.size(); ++output) {
    for (Id& child : children_[output]) {
      const bool takes_label = labels_left > 0 && (next_inner == totals.size() ||
                                                   totals[labels_left - 1] < totals[next_inner]);
      child = takes_label ? --labels_left : next_inner++;
      outputs_above_[child] = output;
    }
    totals.push_back(totals[children_[output][0]] + totals[children_[output][1]]);
  }
}

}  // namespace firth
