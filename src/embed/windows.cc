#include "embed/windows.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace firth {
namespace {

// Small blocks shuffle well and end promptly. Wide windows and many negatives get smaller ones
// still, which bounds a plan's memory.
std::size_t block_length(const WordOptions& options) {
  const std::size_t rounds = divide_up(2 * options.window, kMaxSeparateInputs);
  const std::size_t outputs = 1 + options.negative.value() + (options.hierarchical ? 16 : 0);
  return std::clamp<std::size_t>((1 << 20) / (rounds * outputs), 4, 8192);
}

}  // namespace

double keep_probability(double share, double subsample) {
  if (subsample == 0 || share == 0) return 1;
  return std::min(1.0, std::sqrt(subsample / share) + subsample / share);
}

Windows::Windows(const Corpus& corpus, const WordOptions& options)
    : text_(corpus.text),
      window_(static_cast<std::uint32_t>(options.window)),
      most_inputs_(options.method == WordMethod::kCbow ? 2 * window_ : kMaxSeparateInputs),
      blocks_(divide_up(text_.size(), block_length(options))) {
  const double total = std::accumulate(corpus.frequencies.begin(), corpus.frequencies.end(), 0.0);
  for (const std::uint64_t frequency : corpus.frequencies) {
    const double keep =
        keep_probability(static_cast<double>(frequency) / total, options.subsample.value());
    keep_below_.push_back(static_cast<std::uint32_t>(keep * 0xFFFFFFFF));
  }
}

std::uint64_t Windows::boundary(std::size_t block) const {
  return static_cast<std::uint64_t>(static_cast<__uint128_t>(text_.size()) * block / blocks_);
}

Share Windows::own_blocks() const {
  const auto first_from = [this](__uint128_t position) {
    return static_cast<std::uint64_t>((position * blocks_ + text_.size() - 1) / text_.size());
  };
  return {first_from(text_.own().first), first_from(text_.own().last)};
}

Share Windows::with_margins(std::size_t block) const {
  const std::uint64_t margin = 32 + 8 * std::uint64_t{window_};  // Subsampling thins it too.
  return {boundary(block) - std::min(margin, boundary(block)),
          std::min(text_.size(), boundary(block + 1) + margin)};
}

void Windows::load(Plan& plan) const {
  const Share stretch = with_margins(plan.task.block);
  text_.read(stretch.first, stretch.last, plan.text);
}

void Windows::arrange(Plan& plan, Random& random) const {
  const std::size_t block = plan.task.block;
  const std::uint64_t start = with_margins(block).first;
  std::vector<Id>& words = plan.inputs;
  words.swap(plan.text);

  for (const Id word : words) __builtin_prefetch(&keep_below_[word == kEndOfRecord ? 0 : word]);

  // Subsample in place, without a branch on the coin.
  std::vector<std::uint32_t> line_ends;
  std::uint32_t kept = 0;
  const auto keep = [&](std::size_t from, std::size_t to) {
    for (std::size_t at = from; at < to; ++at) {
      const Id word = words[at];
      if (word == kEndOfRecord) {
        line_ends.push_back(kept);
      } else {
        words[kept] = word;
        kept += static_cast<std::uint32_t>(random.next()) <= keep_below_[word] ? 1 : 0;
      }
    }
    return kept;
  };
  const std::uint32_t first_centre = keep(0, boundary(block) - start);
  const std::uint32_t last_centre = keep(boundary(block) - start, boundary(block + 1) - start);
  line_ends.push_back(keep(boundary(block + 1) - start, words.size()));
  words.resize(kept);

  plan.rounds.clear();
  std::uint32_t line_start = 0;
  for (const std::uint32_t line_end : line_ends) {
    const std::uint32_t stop = line_end - line_start < 2 ? 0 : std::min(line_end, last_centre);
    for (std::uint32_t centre = std::max(line_start, first_centre); centre < stop; ++centre) {
      const auto reach = static_cast<std::uint32_t>(1 + random.below(window_));
      add_rounds(centre - std::min(reach, centre - line_start), centre,
                 std::min(line_end, centre + reach + 1), plan);
    }
    line_start = line_end;
  }
  plan.targets.resize(plan.rounds.size());
  std::ranges::transform(plan.rounds, plan.targets.begin(),
                         [&](const Round& round) { return words[round.centre]; });
}

void Windows::add_rounds(std::uint32_t first, std::uint32_t centre, std::uint32_t last,
                         Plan& plan) const {
  while (last - first > most_inputs_ + (first <= centre && centre < last ? 1 : 0)) {
    plan.rounds.push_back({first, centre, first + most_inputs_, 0});
    first += most_inputs_;
  }
  plan.rounds.push_back({first, centre, last, 0});
}

}  // namespace firth
