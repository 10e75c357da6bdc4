#include "embed/column_minibatches.h"

#include <algorithm>

namespace firth {
namespace {

// A whole minibatch is scored before any of it is updated, so a row that recurs in it gets all its
// gradients from one stale value. A minibatch is as long as lets the most frequent output, and a
// typical one, recur this often.
constexpr double kMostRecurrences = 16;
constexpr double kTypicalRecurrences = 1.5;
constexpr double kLongestMinibatch = 2048;
// It ends sooner in a burst of one word, once that has been an input of this many steps.
constexpr std::uint32_t kMostInputUses = 12;

}  // namespace

std::vector<std::size_t> ColumnMinibatches::minibatch_ends(const WindowBatch& batch) {
  const std::size_t length = minibatch_length(batch);
  std::vector<std::size_t> ends;
  std::vector<Slot> used;
  for (std::size_t end = 0; end < batch.steps.size(); ends.push_back(end)) {
    const std::size_t limit = std::min(end + length, batch.steps.size());
    for (std::uint32_t most = 0; end < limit && most < kMostInputUses; ++end) {
      const Step& step = batch.steps[end];
      for (std::uint32_t at = step.first; at < step.last; ++at) {
        if (at != step.centre) most = std::max(most, ++uses_[used.emplace_back(batch.inputs[at])]);
      }
    }
    for (const Slot slot : used) uses_[slot] = 0;
    used.clear();
  }
  return ends;
}

std::size_t ColumnMinibatches::minibatch_length(const WindowBatch& batch) {
  std::uint32_t most = 1;
  std::uint64_t pairs = 1;
  for (const Slot slot : batch.outputs) {
    pairs += 2 * uses_[slot];
    most = std::max(most, ++uses_[slot]);
  }
  for (const Slot slot : batch.outputs) uses_[slot] = 0;
  const double typical = static_cast<double>(pairs) / static_cast<double>(batch.outputs.size() + 1);
  const double share = std::min(kMostRecurrences / most, kTypicalRecurrences / typical);
  return static_cast<std::size_t>(
      std::clamp(share * static_cast<double>(batch.steps.size()), 1.0, kLongestMinibatch));
}

}  // namespace firth
