#include "kernels/window.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/window.cc"
#include <hwy/foreach_target.h>

#include "kernels/hot_rows-inl.h"
#include "kernels/logistic-inl.h"
#include "kernels/updates-inl.h"

HWY_BEFORE_NAMESPACE();
namespace firth::HWY_NAMESPACE {
namespace {

template <class Optimizer>
class StepRunner {
 public:
  explicit StepRunner(const WindowBatch& batch)
      : batch_(batch),
        carry_(zeros<float>(kMaxSeparateInputs * padded<float>(batch.dim))),
        inputs_{.width = round_up(batch.dim, kLanes), .carry = carry_.get()},
        rows_(batch.inputs.size() + batch.outputs.size() + kOutputsAhead, carry_.get()),
        signs_(batch.signs.size() + kLine) {
    float** row = rows_.data();
    for (const Slot slot : batch.inputs) *row++ = batch.input_rows[slot];
    for (const Slot slot : batch.outputs) *row++ = batch.output_rows[slot];
    std::ranges::copy(batch.signs, signs_.begin());
  }

  double run() {
    std::optional<HotRows> hot;
    if (batch_.copy_hot_rows) {
      const std::size_t columns = padded<float>(batch_.dim);
      hot.emplace(std::span(rows_).first(rows_.size() - kOutputsAhead), columns,
                  batch_.adagrad ? columns : 0);
    }
    run_steps<Phase::kBoth>(0, batch_.steps.size());
    if (hot) hot->merge();
    return logistic_.loss();
  }

  double run_by_columns(std::span<const std::size_t> ends, const CompleteScores& complete) {
    std::vector<float> scores;
    std::size_t first = 0;
    for (const std::size_t last : ends) {
      std::size_t count = 0;
      for (const Step& step : batch_.steps.subspan(first, last - first))
        count += (batch_.average ? 1 : step.inputs()) * step.outputs;
      scores.resize(count + kLine);

      const std::size_t first_output = next_output_;
      next_score_ = scores.data();
      run_steps<Phase::kScores>(first, last);
      complete(std::span(scores).first(count));
      next_output_ = first_output;
      next_score_ = scores.data();
      run_steps<Phase::kUpdates>(first, last);
      first = last;
    }
    return logistic_.loss();
  }

 private:
  enum class Phase : std::uint8_t { kBoth, kScores, kUpdates };

  template <Phase kPhase>
  HWY_INLINE void run_steps(std::size_t first, std::size_t last) {
    const float slope =
        (batch_.last_rate - batch_.first_rate) / static_cast<float>(batch_.steps.size());
    auto done = static_cast<float>(first);
    for (const Step& step : batch_.steps.subspan(first, last - first)) {
      gather_tiles(step);
      // With the centre swapped to the front, the inputs lie side by side.
      inputs_.count = step.inputs();
      inputs_.rows = rows_.data() + step.last - inputs_.count;
      const std::size_t front = inputs_.count < step.last - step.first ? step.first : step.centre;
      std::swap(rows_[front], rows_[step.centre]);
      run_step<kPhase>({batch_.first_rate + slope * done++, padded<float>(batch_.dim)});
      std::swap(rows_[front], rows_[step.centre]);
    }
  }

  // Scores a step and updates its rows; or, under column placement, does one of the two.
  template <Phase kPhase>
  HWY_INLINE void run_step(Optimizer optimizer) {
    const float share = 1 / static_cast<float>(static_cast<int>(inputs_.count));
    if (batch_.average) average_bag(inputs_, share);
    const std::span scored = batch_.average ? std::span<float* const>(&inputs_.carry, 1)
                                            : std::span(inputs_.rows, inputs_.count);
    for (Tile& tile : tiles_) {
      if constexpr (kPhase != Phase::kUpdates) score(tile, scored);
      if constexpr (kPhase != Phase::kBoth) move_scores<kPhase>(tile, scored.size());
    }
    if constexpr (kPhase == Phase::kScores) return;

    for (Tile& tile : tiles_) {
      logistic_.scores_to_errors(tile.errors, scored.size(), tile.signs, tile.size,
                                 optimizer.error_scale());
    }
    if (batch_.average) {
      update_bag(tiles_, inputs_, share, optimizer);
    } else {
      for (const Tile& tile : tiles_) update(tile, optimizer);
    }
  }

  // Copies scores out of the tile for the all-reduce, or back in. It copies whole lines; the
  // numbers past the tile's size are either overwritten by the next copy, or ignored through a sign
  // of 0.
  template <Phase kPhase>
  HWY_INLINE void move_scores(Tile& tile, std::size_t lines) {
    for (std::size_t line = 0; line < lines; ++line, next_score_ += tile.size) {
      float* const scores = tile.errors + line * kLine;
      std::memcpy(kPhase == Phase::kScores ? next_score_ : scores,
                  kPhase == Phase::kScores ? scores : next_score_, kLine * sizeof(float));
    }
  }

  // Divides the outputs evenly among tiles, since a tile of one would leave the arithmetic units
  // idle.
  HWY_INLINE void gather_tiles(const Step& step) {
    const std::size_t count = divide_up(step.outputs, kTile);
    if (tile_pool_.size() < count) tile_pool_.resize(count);
    tiles_ = std::span(tile_pool_).first(count);
    const std::size_t next_input =
        std::min(step.centre + batch_.radius + 2, batch_.inputs.size() - 1);
    auto left = step.outputs;
    for (auto tiles_left = static_cast<std::uint32_t>(count); Tile & tile : tiles_) {
      const std::size_t size = tiles_left == 1 ? left : left / tiles_left;
      tile.size = size;
      tile.rows = &rows_[batch_.inputs.size() + next_output_];
      tile.signs = &signs_[next_output_];
      tile.upcoming_input = rows_[next_input];
      next_output_ += size;
      left -= size;
      --tiles_left;
    }
  }

  // These two turn the tile's size into a constant.
  template <std::size_t kOutputs = kTile>
  HWY_INLINE void score(Tile& tile, std::span<float* const> rows) const {
    if (tile.size == kOutputs) {
      dot_lines<kOutputs>(rows.data(), rows.size(), tile.rows, inputs_.width, tile.errors);
    } else if constexpr (kOutputs > 1) {
      score<kOutputs - 1>(tile, rows);
    }
  }

  template <std::size_t kOutputs = kTile>
  HWY_INLINE void update(const Tile& tile, Optimizer optimizer) const {
    const bool first = &tile == &tiles_.front();
    const bool last = &tile == &tiles_.back();
    if (tile.size != kOutputs) {
      if constexpr (kOutputs > 1) update<kOutputs - 1>(tile, optimizer);
    } else if (first && last) {
      update_separate<kOutputs, true, true>(tile, inputs_, optimizer);
    } else if constexpr (kOutputs >= kTile / 2) {  // A step of several tiles has none smaller.
      first  ? update_separate<kOutputs, true, false>(tile, inputs_, optimizer)
      : last ? update_separate<kOutputs, false, true>(tile, inputs_, optimizer)
             : update_separate<kOutputs, false, false>(tile, inputs_, optimizer);
    }
  }

  Logistic logistic_;
  const WindowBatch batch_;
  std::size_t next_output_ = 0;
  float* next_score_ = nullptr;
  hwy::AlignedFreeUniquePtr<float[]> carry_;
  Inputs inputs_;
  std::vector<float*> rows_;  // The inputs', the outputs', and some to prefetch past the end.
  std::vector<std::int8_t> signs_;
  std::vector<Tile> tile_pool_;
  std::span<Tile> tiles_;
};

double run_steps(const WindowBatch& batch) {
  return batch.adagrad ? StepRunner<Adagrad>(batch).run() : StepRunner<Sgd>(batch).run();
}

double run_steps_by_columns(const WindowBatch& batch, std::span<const std::size_t> ends,
                            const CompleteScores& complete) {
  return batch.adagrad ? StepRunner<Adagrad>(batch).run_by_columns(ends, complete)
                       : StepRunner<Sgd>(batch).run_by_columns(ends, complete);
}

}  // namespace
}  // namespace firth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace firth {

HWY_EXPORT(run_steps);
HWY_EXPORT(run_steps_by_columns);

double train_windows(const WindowBatch& batch) { return HWY_DYNAMIC_DISPATCH(run_steps)(batch); }

double train_windows_by_columns(const WindowBatch& batch, std::span<const std::size_t> ends,
                                const CompleteScores& complete) {
  return HWY_DYNAMIC_DISPATCH(run_steps_by_columns)(batch, ends, complete);
}

}  // namespace firth
#endif
