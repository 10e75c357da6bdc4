// The embedding kernel for a warp: the same step as in kernels/window.h, scores and then updates.
//
// A lane holds four columns of each slice of 128, so rows never pass between lanes. Only the scores
// do: the lanes write their parts of up to 32 of them to shared memory, and each then sums one.
//
// Warps race on rows by design (Hogwild). Atomic updates would add up thousands of stale gradients
// on the most frequent rows and diverge, where plain stores drop those that collide.
#pragma once

#include <cmath>

#include "gpu/warp.h"

namespace firth::gpu {

inline constexpr unsigned kMostSeparate = 10;  // Wider windows are split, to stay in registers.
inline constexpr Id kNoOwner = kEndOfRecord;

// A step's inputs: the keys around a centre, and then its owner.
struct Window {
  const Id* keys;
  std::uint32_t before;
  std::uint32_t after;
  Id owner;

  FIRTH_WARP std::uint32_t size() const { return before + after + (owner == kNoOwner ? 0 : 1); }
  FIRTH_WARP Id operator[](std::uint32_t i) const {
    return i < before + after ? keys[i < before ? i : i + 1] : owner;
  }
};

// In the warp's shared memory.
struct StepSpace {
  alignas(Quad) float parts[kLanes][kLanes + 4];  // The padding spreads a column over the banks.
  float errors[kLanes][kMostSeparate];            // For each output and input.
  Id outputs[kLanes];
  float signs[kLanes];
  // Each lane's own part of the report. In registers it would spill.
  struct {
    double loss;
    std::uint64_t examples;
    std::uint64_t predictions;
  } tallies[kLanes];
};

FIRTH_WARP float dot(Quad a, Quad b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }

FIRTH_WARP void add(Quad& sum, float scale, Quad a) {
  sum = {sum.x + scale * a.x, sum.y + scale * a.y, sum.z + scale * a.z, sum.w + scale * a.w};
}

// With `kFrozen`, only the owner's row moves.
template <bool kBag, bool kFrozen>
class StepRunner {
 public:
  FIRTH_WARP StepRunner(const VectorJob& job, StepSpace& space) : job_(job), space_(space) {
    space.tallies[lane()] = {};
  }

  FIRTH_WARP void train(Window window, Id target, bool tied, float rate, Random& random) {
    window_ = window;
    output_rows_ = tied ? job_.input_rows : job_.output_rows;
    rate_ = rate;
    const std::uint32_t sampled = job_.negatives > 0 ? 1 + job_.negatives : 0;
    const bool tree = job_.path_offsets != nullptr;
    const std::uint64_t path = tree ? job_.path_offsets[target] : 0;
    const auto all =
        static_cast<std::uint32_t>(sampled + (tree ? job_.path_offsets[target + 1] - path : 0));
    for (first_ = 0; first_ < window.size(); first_ += inputs_) {
      inputs_ = kBag ? window.size() : least(kHeld, window.size() - first_);
      for (std::uint32_t done = 0; done < all; done += kLanes) {
        outputs_ = least(kLanes, all - done);
        if (lane() < outputs_) choose_output(done + lane(), target, sampled, path, random);
        sync();
        held_column_ = ~0U;
        score();
        update();
        sync();
      }
      if (lane() < held_rows()) {
        ++space_.tallies[lane()].examples;
        space_.tallies[lane()].predictions += all;
      }
    }
  }

  FIRTH_WARP void report() const {
    const auto& own = space_.tallies[lane()];
    atomic_add(&job_.report->loss, own.loss);
    atomic_add(&job_.report->examples, own.examples);
    atomic_add(&job_.report->predictions, own.predictions);
  }

 private:
  static constexpr unsigned kHeld = kBag ? 1 : kMostSeparate;
  static constexpr unsigned kTile = kBag ? 8 : kLanes / kMostSeparate;  // Outputs scored at once.

  FIRTH_WARP unsigned held_rows() const { return kBag ? 1 : inputs_; }
  FIRTH_WARP unsigned columns() const { return job_.width / 4; }
  FIRTH_WARP Quad* row(float* table, Id key) const {
    return reinterpret_cast<Quad*>(table) + std::uint64_t{key} * (columns() << job_.adagrad);
  }
  FIRTH_WARP Quad* input(std::uint32_t i) const {
    return row(job_.input_rows, window_[first_ + i]);
  }
  FIRTH_WARP Quad* output(unsigned o) const { return row(output_rows_, space_.outputs[o]); }

  FIRTH_WARP void choose_output(std::uint32_t number, Id target, std::uint32_t sampled,
                                std::uint64_t path, Random& random) const {
    Id key = target;
    float sign = 1;
    if (number >= sampled) {
      key = job_.path_rows[path + number - sampled];
      sign = job_.path_signs[path + number - sampled];
    } else if (number > 0) {
      key = job_.noise.resolve(random.next());
      sign = key == target ? 0 : -1;
    }
    space_.outputs[lane()] = key;
    space_.signs[lane()] = sign;
  }

  // Loads the inputs, or their mean. Up to 128 dimensions, that happens once in a step.
  FIRTH_WARP void hold(unsigned column) {
    if (held_column_ == column) return;
    held_column_ = column;
    if constexpr (kBag) {
      held_[0] = {};
      const float share = 1 / static_cast<float>(inputs_);
      for (std::uint32_t i = 0; i < inputs_; ++i)
        add(held_[0], share, load_fresh(input(i) + column));
    } else {
      FIRTH_UNROLLED for (unsigned i = 0; i < kHeld; ++i) {
        if (i < inputs_) held_[i] = load_fresh(input(i) + column);
      }
    }
  }

  FIRTH_WARP void score() {
    for (unsigned first = 0; first < outputs_; first += kTile) {
      float sums[kHeld][kTile] = {};
      for (unsigned column = lane(); column < columns(); column += kLanes) {
        Quad tile[kTile] = {};
        FIRTH_UNROLLED for (unsigned o = 0; o < kTile; ++o) {
          if (first + o < outputs_) tile[o] = load_fresh(output(first + o) + column);
        }
        hold(column);
        FIRTH_UNROLLED for (unsigned i = 0; i < kHeld; ++i) {
          if (i >= held_rows()) break;
          FIRTH_UNROLLED for (unsigned o = 0; o < kTile; ++o)
            sums[i][o] += dot(held_[i], tile[o]);
        }
      }
      FIRTH_UNROLLED for (unsigned i = 0; i < kHeld; ++i) {
        if (i >= held_rows()) break;
        FIRTH_UNROLLED for (unsigned o = 0; o < kTile; ++o)
          space_.parts[i * kTile + o][lane()] = sums[i][o];
      }
      sync();
      const unsigned i = lane() / kTile;
      const unsigned o = first + lane() % kTile;
      if (i < held_rows() && o < outputs_) space_.errors[o][i] = error(space_.signs[o]);
      sync();
    }
  }

  // Sums the lane's score, and gives the loss's downhill slope there.
  FIRTH_WARP float error(float sign) const {
    const Quad* const parts = reinterpret_cast<const Quad*>(space_.parts[lane()]);
    Quad sums = {};
    FIRTH_UNROLLED for (unsigned i = 0; i < kLanes / 4; ++i)
      add(sums, 1, parts[i]);
    const float margin = sign * (sums.x + sums.y + sums.z + sums.w);
    const float odds = expf(fminf(fmaxf(-margin, -kFlat), kFlat));
    // The last term is NaN unless the score is finite.
    space_.tallies[lane()].loss += fabsf(sign) * logf(1 + odds) + 0 * margin;
    return sign * odds / (1 + odds);
  }

  // Rows are read again just before they are written, so that one named twice gets both updates,
  // and few of another warp's are lost.
  FIRTH_WARP void update() {
    for (unsigned column = lane(); column < columns(); column += kLanes) {
      hold(column);
      Quad slopes[kHeld] = {};
      for (unsigned o = 0; o < outputs_; ++o) {
        Quad* const at = output(o) + column;
        const Quad now = load_fresh(at);
        Quad slope = {};
        FIRTH_UNROLLED for (unsigned i = 0; i < kHeld; ++i) {
          if (i >= held_rows()) break;
          add(slopes[i], space_.errors[o][i], now);
          add(slope, space_.errors[o][i], held_[i]);
        }
        if constexpr (!kFrozen) descend(at, now, slope);
      }
      if constexpr (kBag) {
        Quad share = {};
        add(share, 1 / static_cast<float>(inputs_), slopes[0]);
        for (std::uint32_t i = kFrozen ? inputs_ - 1 : 0; i < inputs_; ++i)
          descend(input(i) + column, load_fresh(input(i) + column), share);
      } else {
        FIRTH_UNROLLED for (unsigned i = 0; i < kHeld; ++i) {
          if (i < inputs_) descend(input(i) + column, load_fresh(input(i) + column), slopes[i]);
        }
      }
    }
  }

  FIRTH_WARP void descend(Quad* at, Quad now, Quad slope) const {
    if (job_.adagrad) {
      Quad squares = load_fresh(at + columns());
      const auto adapt = [floor = job_.adagrad_floor](float& square, float gradient) {
        square += gradient * gradient;
        return gradient / sqrtf(square + floor);
      };
      slope = {adapt(squares.x, slope.x), adapt(squares.y, slope.y), adapt(squares.z, slope.z),
               adapt(squares.w, slope.w)};
      store_racing(at + columns(), squares);
    }
    add(now, rate_, slope);
    store_racing(at, now);
  }

  static constexpr float kFlat = 20;  // Beyond this margin the slope no longer changes.

  const VectorJob& job_;
  StepSpace& space_;

  Window window_ = {};
  float* output_rows_ = nullptr;
  float rate_ = 0;
  std::uint32_t first_ = 0;  // The part of the window that is being trained.
  std::uint32_t inputs_ = 0;
  unsigned outputs_ = 0;
  Quad held_[kHeld] = {};
  unsigned held_column_ = 0;
};

}  // namespace firth::gpu
