#include "embed/examples/windows.h"

#include <cmath>
#include <numeric>

#include "io/encoded_text.h"

namespace firth {
namespace {

void take_targets(ExampleBatch& batch) {
  batch.targets.resize(batch.steps.size());
  std::ranges::transform(batch.steps, batch.targets.begin(),
                         [&](const Step& step) { return batch.inputs[step.centre]; });
}

}  // namespace

double keep_probability(double share, double subsample) {
  if (subsample == 0 || share == 0) return 1;
  return std::min(1.0, std::sqrt(subsample / share) + subsample / share);
}

// Small blocks shuffle well and end promptly. Wide windows and many negatives get smaller ones
// still, which bounds a batch's memory.
std::size_t block_length(const Hyperparameters& hyper) {
  const std::size_t steps = divide_up(2 * hyper.window, kMaxSeparateInputs);
  const std::size_t outputs = 1 + hyper.negative + (hyper.hierarchical ? 16 : 0);
  return std::clamp<std::size_t>((1 << 20) / (steps * outputs), 4, 8192);
}

Windows::Windows(std::span<const std::uint64_t> frequencies, const Hyperparameters& hyper)
    : window_(static_cast<std::uint32_t>(hyper.window)),
      full_radius_(hyper.full_radius),
      most_inputs_(hyper.average ? 2 * window_ + 1 : kMaxSeparateInputs) {
  const double total = std::accumulate(frequencies.begin(), frequencies.end(), 0.0);
  for (const std::uint64_t frequency : frequencies) {
    const double keep = keep_probability(static_cast<double>(frequency) / total, hyper.subsample);
    keep_below_.push_back(static_cast<std::uint32_t>(keep * 0xFFFFFFFF));
  }
}

// In place, and without a branch on the random draw, which the processor could not predict.
Windows::Layout Windows::subsample(std::vector<Id>& ids, Range centres, Random& random) const {
  for (const Id id : ids) __builtin_prefetch(&keep_below_[id == kEndOfRecord ? 0 : id]);
  std::vector<std::uint32_t> ends;
  std::uint32_t kept = 0;
  const auto keep = [&](std::size_t from, std::size_t to) {
    for (std::size_t at = from; at < to; ++at) {
      const Id id = ids[at];
      if (id == kEndOfRecord) {
        ends.push_back(kept);
      } else {
        ids[kept] = id;
        kept += static_cast<std::uint32_t>(random.next()) <= keep_below_[id] ? 1 : 0;
      }
    }
    return kept;
  };
  const std::uint32_t first_centre = keep(0, centres.first);
  const std::uint32_t last_centre = keep(centres.first, centres.last);
  ends.push_back(keep(centres.last, ids.size()));
  ids.resize(kept);
  return {std::move(ends), first_centre, last_centre};
}

inline Step Windows::window(std::uint32_t start, std::uint32_t centre, std::uint32_t end,
                            Random& random) const {
  const auto radius =
      full_radius_ ? window_ : static_cast<std::uint32_t>(1 + random.below(window_));
  return {centre - std::min(radius, centre - start), centre, std::min(end, centre + radius + 1), 0};
}

inline void Windows::add_steps(Step step, ExampleBatch& batch) const {
  for (; step.inputs() > most_inputs_; step.first += most_inputs_)
    batch.steps.push_back({step.first, step.centre, step.first + most_inputs_, 0});
  batch.steps.push_back(step);
}

void Windows::make_examples(ExampleBatch& batch, Range centres, Random& random) const {
  const Layout layout = subsample(batch.inputs, centres, random);
  batch.steps.clear();
  std::uint32_t start = 0;
  for (const std::uint32_t end : layout.ends) {
    const std::uint32_t stop = end - start < 2 ? 0 : std::min(end, layout.last_centre);
    for (std::uint32_t centre = std::max(start, layout.first_centre); centre < stop; ++centre)
      add_steps(window(start, centre, end, random), batch);
    start = end;
  }
  take_targets(batch);
}

// A step's inputs must be consecutive, so each step appends its own: the document, then the window.
void Windows::make_examples(ExampleBatch& batch, Range centres, std::span<const Id> documents,
                            bool with_words, Random& random) const {
  std::vector<Id>& inputs = batch.inputs;
  const Layout layout = subsample(inputs, centres, random);
  const std::vector<Id> words = inputs;
  if (!with_words) inputs.clear();
  batch.steps.clear();
  batch.targets.clear();
  for (std::uint32_t line = 0, start = 0; line < layout.ends.size(); start = layout.ends[line++]) {
    const std::uint32_t end = layout.ends[line];
    const Range own = Range{start, end}.intersect({layout.first_centre, layout.last_centre});
    if (own.size() == 0) continue;
    if (!with_words) {
      const auto first = static_cast<std::uint32_t>(inputs.size());
      inputs.insert(inputs.end(), 2,
                    documents[line]);  // The second is the centre, which is skipped.
      batch.steps.insert(batch.steps.end(), own.size(), {first, first + 1, first + 2, 0});
      batch.targets.insert(batch.targets.end(), words.begin() + own.first,
                           words.begin() + own.last);
      continue;
    }
    for (auto centre = static_cast<std::uint32_t>(own.first); centre < own.last; ++centre) {
      const Step around = window(start, centre, end, random);
      const auto first = static_cast<std::uint32_t>(inputs.size());
      inputs.resize(first + 1 + around.inputs());
      Id* list = &inputs[first];
      *list++ = documents[line];
      for (std::uint32_t at = around.first; at < around.last; ++at) {
        if (at != centre) *list++ = words[at];
      }
      // The centre gets marked as trained, which a word alone in its window is not. So there a
      // second
      // mention of the document is the centre.
      add_steps({first, around.inputs() > 0 ? centre : first + 1,
                 static_cast<std::uint32_t>(inputs.size()), 0},
                batch);
      if (around.inputs() == 0) inputs.push_back(documents[line]);
      batch.targets.resize(batch.steps.size(), words[centre]);
    }
  }
}

}  // namespace firth
