#include "embed/windows.h"

#include <cmath>
#include <numeric>

#include "corpus/encoded_text.h"

namespace firth {
namespace {

void take_targets(Plan& plan) {
  plan.targets.resize(plan.rounds.size());
  std::ranges::transform(plan.rounds, plan.targets.begin(),
                         [&](const Round& round) { return plan.inputs[round.centre]; });
}

}  // namespace

double keep_probability(double share, double subsample) {
  if (subsample == 0 || share == 0) return 1;
  return std::min(1.0, std::sqrt(subsample / share) + subsample / share);
}

// Small blocks shuffle well and end promptly. Wide windows and many negatives get smaller ones
// still, which bounds a plan's memory.
std::size_t block_length(const Recipe& recipe) {
  const std::size_t rounds = divide_up(2 * recipe.window, kMaxSeparateInputs);
  const std::size_t outputs = 1 + recipe.negative.value() + (recipe.hierarchical ? 16 : 0);
  return std::clamp<std::size_t>((1 << 20) / (rounds * outputs), 4, 8192);
}

Windows::Windows(std::span<const std::uint64_t> frequencies, const Recipe& recipe)
    : window_(static_cast<std::uint32_t>(recipe.window)),
      full_reach_(recipe.full_reach),
      most_inputs_(recipe.bag ? 2 * window_ + 1 : kMaxSeparateInputs) {
  const double total = std::accumulate(frequencies.begin(), frequencies.end(), 0.0);
  for (const std::uint64_t frequency : frequencies) {
    const double keep =
        keep_probability(static_cast<double>(frequency) / total, recipe.subsample.value());
    keep_below_.push_back(static_cast<std::uint32_t>(keep * 0xFFFFFFFF));
  }
}

// In place, without a branch on the coin.
Windows::Layout Windows::thin(std::vector<Id>& keys, Share centres, Random& random) const {
  for (const Id key : keys) __builtin_prefetch(&keep_below_[key == kEndOfRecord ? 0 : key]);
  std::vector<std::uint32_t> ends;
  std::uint32_t kept = 0;
  const auto keep = [&](std::size_t from, std::size_t to) {
    for (std::size_t at = from; at < to; ++at) {
      const Id key = keys[at];
      if (key == kEndOfRecord) {
        ends.push_back(kept);
      } else {
        keys[kept] = key;
        kept += static_cast<std::uint32_t>(random.next()) <= keep_below_[key] ? 1 : 0;
      }
    }
    return kept;
  };
  const std::uint32_t first_centre = keep(0, centres.first);
  const std::uint32_t last_centre = keep(centres.first, centres.last);
  ends.push_back(keep(centres.last, keys.size()));
  keys.resize(kept);
  return {std::move(ends), first_centre, last_centre};
}

inline Round Windows::window(std::uint32_t start, std::uint32_t centre, std::uint32_t end,
                             Random& random) const {
  const auto reach = full_reach_ ? window_ : static_cast<std::uint32_t>(1 + random.below(window_));
  return {centre - std::min(reach, centre - start), centre, std::min(end, centre + reach + 1), 0};
}

inline void Windows::add_rounds(Round round, Plan& plan) const {
  for (; round.inputs() > most_inputs_; round.first += most_inputs_)
    plan.rounds.push_back({round.first, round.centre, round.first + most_inputs_, 0});
  plan.rounds.push_back(round);
}

void Windows::arrange(Plan& plan, Share centres, Random& random) const {
  const Layout layout = thin(plan.inputs, centres, random);
  plan.rounds.clear();
  std::uint32_t start = 0;
  for (const std::uint32_t end : layout.ends) {
    const std::uint32_t stop = end - start < 2 ? 0 : std::min(end, layout.last_centre);
    for (std::uint32_t centre = std::max(start, layout.first_centre); centre < stop; ++centre)
      add_rounds(window(start, centre, end, random), plan);
    start = end;
  }
  take_targets(plan);
}

// A round's inputs must lie side by side, so each gets a list of its own after the sequences.
void Windows::arrange(Plan& plan, Share centres, std::span<const Id> documents, bool context,
                      Random& random) const {
  std::vector<Id>& inputs = plan.inputs;
  const Layout layout = thin(inputs, centres, random);
  const std::vector<Id> words = inputs;
  if (!context) inputs.clear();
  plan.rounds.clear();
  plan.targets.clear();
  for (std::uint32_t line = 0, start = 0; line < layout.ends.size(); start = layout.ends[line++]) {
    const std::uint32_t end = layout.ends[line];
    const Share own = Share{start, end}.within({layout.first_centre, layout.last_centre});
    if (own.size() == 0) continue;
    if (!context) {
      const auto first = static_cast<std::uint32_t>(inputs.size());
      inputs.insert(inputs.end(), 2, documents[line]);  // The second stands in for the centre.
      plan.rounds.insert(plan.rounds.end(), own.size(), {first, first + 1, first + 2, 0});
      plan.targets.insert(plan.targets.end(), words.begin() + own.first, words.begin() + own.last);
      continue;
    }
    for (auto centre = static_cast<std::uint32_t>(own.first); centre < own.last; ++centre) {
      const Round around = window(start, centre, end, random);
      const auto first = static_cast<std::uint32_t>(inputs.size());
      inputs.resize(first + 1 + around.inputs());
      Id* list = &inputs[first];
      *list++ = documents[line];
      for (std::uint32_t at = around.first; at < around.last; ++at) {
        if (at != centre) *list++ = words[at];
      }
      // A word that is alone in its window is no input, so the document stands in for it.
      add_rounds({first, around.inputs() > 0 ? centre : first + 1,
                  static_cast<std::uint32_t>(inputs.size()), 0},
                 plan);
      if (around.inputs() == 0) inputs.push_back(documents[line]);
      plan.targets.resize(plan.rounds.size(), words[centre]);
    }
  }
}

}  // namespace firth
