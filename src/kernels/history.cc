#include "kernels/history.h"

#include <array>
#include <cmath>
#include <tuple>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/history.cc"
#include <hwy/foreach_target.h>
// These must follow it.
#include <hwy/contrib/math/math-inl.h>

#include "kernels/transpose-inl.h"
#include "kernels/updates-inl.h"

HWY_BEFORE_NAMESPACE();
namespace firth::HWY_NAMESPACE {
namespace {

constexpr std::size_t kTileRows = 4;
constexpr std::size_t kTileVectors = kRegisters / 8;
// The right factor is taken this many rows at a time, which then stay in the first-level cache.
constexpr std::size_t kPanelDepth = 64;
// Of a matrix with a column for each example. At a power of two, a column's lines would evict each
// other from the cache.
constexpr std::size_t kExampleStride = kHistoryMinibatch + kFloatsPerCacheLine;
// Scores are held within this of zero, so that no sum overflows and no product is subnormal.
constexpr float kLargestScore = 30;

// The left factor of a product, which may be transposed: its numbers are read one at a time.
struct LeftFactor {
  const float* base;
  std::size_t row_stride;
  std::size_t column_stride;
};

template <std::size_t kVectors>
HWY_INLINE void multiply_tile(LeftFactor left, Rows right, std::size_t depth, bool add,
                              Rows product) {
  Floats sums[kTileRows][kVectors];
  FIRTH_UNROLLED for (std::size_t r = 0; r < kTileRows; ++r) {
    FIRTH_UNROLLED for (std::size_t v = 0; v < kVectors; ++v)
      sums[r][v] = add ? load(product[r] + v * kLanes) : splat(0);
  }
  for (std::size_t k = 0; k < depth; ++k) {
    Floats line[kVectors];
    FIRTH_UNROLLED for (std::size_t v = 0; v < kVectors; ++v)
      line[v] = in_register(load(right.base + k * right.stride + v * kLanes));
    FIRTH_UNROLLED for (std::size_t r = 0; r < kTileRows; ++r) {
      const Floats factor = splat(left.base[r * left.row_stride + k * left.column_stride]);
      FIRTH_UNROLLED for (std::size_t v = 0; v < kVectors; ++v)
        sums[r][v] = hn::MulAdd(factor, line[v], sums[r][v]);
    }
  }
  FIRTH_UNROLLED for (std::size_t r = 0; r < kTileRows; ++r) {
    FIRTH_UNROLLED for (std::size_t v = 0; v < kVectors; ++v)
      store(sums[r][v], product[r] + v * kLanes);
  }
}

// The product has `rows` rows, a multiple of `kTileRows`, of `width` numbers, in whole vectors.
HWY_NOINLINE void multiply(LeftFactor left, Rows right, std::size_t rows, std::size_t depth,
                           std::size_t width, Rows product) {
  const auto multiply_slice = [&]<std::size_t kVectors>(std::size_t at) HWY_ATTR {
    for (std::size_t k = 0; k < depth; k += kPanelDepth) {
      for (Slot row = 0; row < rows; row += kTileRows) {
        multiply_tile<kVectors>({left.base + row * left.row_stride + k * left.column_stride,
                                 left.row_stride, left.column_stride},
                                {right[k] + at, right.stride}, std::min(kPanelDepth, depth - k),
                                k > 0, {product[row] + at, product.stride});
      }
    }
  };
  std::size_t at = 0;
  for (; at + kTileVectors * kLanes <= width; at += kTileVectors * kLanes)
    multiply_slice.operator()<kTileVectors>(at);
  for (; at < width; at += kLanes) multiply_slice.operator()<1>(at);
}

// Visits the columns in slices that fit the registers: `visit<kVectors>(first_column)`.
template <class Visit>
HWY_INLINE void for_each_part(std::size_t width, const Visit& visit) {
  std::size_t at = 0;
  for (; at + 4 * kLanes <= width; at += 4 * kLanes) visit.template operator()<4>(at);
  for (; at < width; at += kLanes) visit.template operator()<1>(at);
}

// Calls `visit` with the first column of each vector.
template <class Visit>
HWY_INLINE void for_each_vector(std::size_t width, const Visit& visit) {
  for_each_part(width, [&]<std::size_t kVectors>(std::size_t at) HWY_ATTR {
    FIRTH_UNROLLED for (std::size_t v = 0; v < kVectors; ++v)
      visit(at + v * kLanes);
  });
}

HWY_INLINE void add_scaled(float scale, const float* from, std::size_t width, float* to) {
  for_each_vector(width, [&](std::size_t at) HWY_ATTR {
    store(hn::MulAdd(splat(scale), load(from + at), load(to + at)), to + at);
  });
}

HWY_INLINE void copy_scaled(float scale, const float* from, std::size_t width, float* to) {
  for_each_vector(width, [&](std::size_t at)
                             HWY_ATTR { store(hn::Mul(splat(scale), load(from + at)), to + at); });
}

HWY_INLINE void clear_row(std::size_t width, float* row) {
  for_each_vector(width, [&](std::size_t at) HWY_ATTR { store(hn::Zero(kFloats), row + at); });
}

HWY_INLINE Floats lane_products(const float* a, const float* b, std::size_t width) {
  Floats sum = hn::Zero(kFloats);
  for_each_vector(
      width, [&](std::size_t at) HWY_ATTR { sum = hn::MulAdd(load(a + at), load(b + at), sum); });
  return sum;
}

// A "gradient" here is the way downhill.
class MinibatchRunner {
 public:
  MinibatchRunner(const HistoryBatch& batch, Matrix<float>& scratch)
      : batch_(batch),
        all_(batch.examples),
        width_(padded<float>(batch.dim)),
        negatives_(all_.negatives.size() / (all_.minibatches.size() - 1)),
        age_weights_(batch.age_slots.size()) {
    std::size_t rows = 0;
    for (std::size_t i = 1; i < all_.minibatches.size(); ++i)
      rows = std::max<std::size_t>(rows, all_.minibatches[i].rows - all_.minibatches[i - 1].rows);
    vectors_.resize(rows);
    const std::size_t negatives = round_up(negatives_, kTileRows);
    const std::array<std::tuple<Rows*, std::size_t, std::size_t>, 10> parts = {
        {{&users_, kHistoryMinibatch, width_},
         {&users_by_column_, width_, kExampleStride},
         {&target_gradients_, kHistoryMinibatch, width_},
         {&user_gradients_, kHistoryMinibatch, width_},
         {&negative_vectors_, negatives, width_},
         {&negative_gradients_, negatives, width_},
         {&odds_, negatives, kExampleStride},
         {&age_gradients_, age_weights_.size(), kFloatsPerCacheLine},
         {&gradients_, rows, width_},
         {&pooled_, all_.links.empty() ? 0 : rows, width_}}};
    std::size_t needed = 0;
    for (const auto& [part, count, stride] : parts) needed += count * stride;
    if (scratch.rows() == 0 || scratch.width() < needed) scratch = {1, needed + needed / 4};
    float* next = scratch.data();
    for (const auto& [part, count, stride] : parts) {
      *part = {next, stride};
      next += count * stride;
    }
  }

  double run(std::size_t minibatch) {
    const auto begin = all_.minibatches[minibatch];
    const auto end = all_.minibatches[minibatch + 1];
    slots_ = batch_.slots.subspan(begin.rows, end.rows - begin.rows);
    links_ = std::span(all_.links).subspan(begin.links, end.links - begin.links);
    first_ = minibatch * kHistoryMinibatch;
    count_ = std::min(kHistoryMinibatch, all_.size() - first_);
    const auto negatives = std::span(all_.negatives).subspan(minibatch * negatives_, negatives_);

    gather_items();
    pool_users();
    score_negatives(negatives);
    const double loss = score_targets();
    pass_back_negatives(negatives);
    pass_back_users();
    update(&all_.gains[begin.rows]);
    return loss;
  }

 private:
  std::span<const HistoryExamples::Member> members(std::size_t example) const {
    const auto* const ends = &all_.examples[first_ + example];
    return {all_.members.data() + ends[0].members, all_.members.data() + ends[1].members};
  }

  // Points at each item's vector: its row, or a scratch row that adds its attributes to that.
  void gather_items() {
    const std::size_t width = width_;
    for (Slot row = 0; row < slots_.size(); ++row) {
      vectors_[row] = batch_.rows[slots_[row]];
      prefetch_bytes(vectors_[row], width * sizeof(float));
      clear_row(width, gradients_[row]);
    }
    for (const auto& [item, attribute, weight] : links_) {
      const float* const before = vectors_[item];
      const float* const added = vectors_[attribute];
      float* const sum = pooled_[item];
      for_each_vector(width, [&, scale = splat(weight)](std::size_t at) HWY_ATTR {
        store(hn::MulAdd(scale, load(added + at), load(before + at)), sum + at);
      });
      vectors_[item] = sum;
    }
    for (Slot age = 0; age < age_weights_.size(); ++age) {
      age_weights_[age] = std::exp(*batch_.age_rows[batch_.age_slots[age]]);
      store(hn::Zero(kFloats), age_gradients_[age]);
    }
  }

  HWY_INLINE Floats dropped_out(Floats values, std::size_t example, std::size_t at) const {
    HWY_ALIGN static constexpr std::int32_t kBits[] = {
        1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    const auto kept = all_.kept[((first_ + example) * width_ + at) / kFloatsPerCacheLine];
    const auto mask =
        hn::TestBit(hn::Set(kInts, kept), hn::Load(kInts, kBits + at % kFloatsPerCacheLine));
    return hn::IfThenElseZero(hn::RebindMask(kFloats, mask), hn::Add(values, values));
  }

  // Rows past the last example are zeros, up to a whole vector of examples.
  void pool_users() {
    for (Slot example = 0; example < count_; ++example) {
      for_each_part(width_, [&]<std::size_t kVectors>(std::size_t at) HWY_ATTR {
        Floats sums[kVectors];
        FIRTH_UNROLLED for (Floats& sum : sums)
          sum = hn::Zero(kFloats);
        for (const auto& [row, weight, age] : members(example)) {
          const Floats scale = splat(weight * age_weights_[age]);
          FIRTH_UNROLLED for (std::size_t v = 0; v < kVectors; ++v)
            sums[v] = hn::MulAdd(scale, load(vectors_[row] + at + v * kLanes), sums[v]);
        }
        FIRTH_UNROLLED for (std::size_t v = 0; v < kVectors; ++v)
          store(dropped_out(sums[v], example, at + v * kLanes), users_[example] + at + v * kLanes);
      });
    }
    for (Slot example = count_; example < columns(); ++example) clear_row(width_, users_[example]);
    for (Slot example = 0; example < columns(); example += kLanes) {
      for (Slot at = 0; at < width_; at += kLanes) {
        Floats square[kLanes];
        load_transposed(users_[example] + at, users_.stride, square);
        FIRTH_UNROLLED for (Slot lane = 0; lane < kLanes; ++lane)
          store(square[lane], users_by_column_[at + lane] + example);
      }
    }
  }

  // Each example is a column of the odds, so its sum needs no work across lanes.
  void score_negatives(std::span<const std::uint32_t> negatives) {
    const std::size_t rows = round_up(negatives_, kTileRows);
    for (Slot n = 0; n < rows; ++n)
      copy_scaled(1, vectors_[negatives[n % negatives_]], width_, negative_vectors_[n]);
    multiply({negative_vectors_.base, width_, 1}, users_by_column_, rows, batch_.dim, columns(),
             odds_);
    const Rows odds = odds_;
    for (std::size_t at = 0; at < columns(); at += kLanes) {
      Floats total = hn::Zero(kFloats);
      for (Slot n = 0, count = negatives_; n < count; ++n) {
        const auto score =
            hn::Min(hn::Max(load(odds[n] + at), splat(-kLargestScore)), splat(kLargestScore));
        const Floats each = hn::Exp(kFloats, score);
        store(each, odds[n] + at);
        total = hn::Add(total, each);
      }
      hn::StoreU(total, kFloats, &totals_[at]);
    }
  }

  // Each target has a softmax of its own with the negatives. An example's gradient for a negative's
  // score is then the negative's odds times one number, its `pushes_`.
  double score_targets() {
    double loss = 0;
    for (Slot example = 0; example < count_; ++example) {
      const std::size_t first = all_.examples[first_ + example].targets;
      const std::size_t last = all_.examples[first_ + example + 1].targets;
      const float total = totals_[example];
      float push = 0;
      float losses = 0;
      clear_row(width_, target_gradients_[example]);
      for (std::size_t at = first; at < last; ++at) {
        const auto [row, weight] = all_.targets[at];
        const float score = sum_of(lane_products(users_[example], vectors_[row], width_));
        if (!std::isfinite(score)) return std::nan("");
        const float odds = std::exp(std::clamp(score, -kLargestScore, kLargestScore));
        const float share = weight / (odds + total);
        losses += std::log(1 + total / odds);
        push -= share;
        add_scaled(share * total, users_[example], width_, gradients_[row]);
        add_scaled(share * total, vectors_[row], width_, target_gradients_[example]);
      }
      pushes_[example] = push;
      copy_scaled(push, users_[example], width_, users_[example]);
      loss += losses / static_cast<float>(last - first);
    }
    return loss;
  }

  // By now each user's vector has been multiplied by its push.
  void pass_back_negatives(std::span<const std::uint32_t> negatives) {
    multiply({odds_.base, odds_.stride, 1}, users_, round_up(negatives_, kTileRows), count_, width_,
             negative_gradients_);
    for (Slot n = 0; n < negatives_; ++n)
      add_scaled(1, negative_gradients_[n], width_, gradients_[negatives[n]]);
  }

  void pass_back_users() {
    multiply({odds_.base, 1, odds_.stride}, negative_vectors_, round_up(count_, kTileRows),
             negatives_, width_, user_gradients_);
    for (Slot example = 0; example < count_; ++example) {
      for_each_part(width_, [&]<std::size_t kVectors>(std::size_t at) HWY_ATTR {
        Floats gradient[kVectors];
        FIRTH_UNROLLED for (std::size_t v = 0; v < kVectors; ++v) {
          const std::size_t column = at + v * kLanes;
          gradient[v] = dropped_out(
              hn::MulAdd(splat(pushes_[example]), load(user_gradients_[example] + column),
                         load(target_gradients_[example] + column)),
              example, column);
        }
        for (const auto& [row, weight, age] : members(example)) {
          const Floats scale = splat(weight * age_weights_[age]);
          const float* const vector = vectors_[row] + at;
          float* const sum = gradients_[row] + at;
          Floats agreement = hn::Zero(kFloats);
          FIRTH_UNROLLED for (std::size_t v = 0; v < kVectors; ++v) {
            agreement = hn::MulAdd(gradient[v], load(vector + v * kLanes), agreement);
            store(hn::MulAdd(scale, gradient[v], load(sum + v * kLanes)), sum + v * kLanes);
          }
          store(hn::MulAdd(scale, agreement, load(age_gradients_[age])), age_gradients_[age]);
        }
      });
    }
  }

  void update(const float* gains) {
    const std::size_t width = width_;
    for (const auto& [item, attribute, weight] : links_)
      add_scaled(weight, gradients_[item], width, gradients_[attribute]);
    for (Slot row = 0; row < slots_.size(); ++row) {
      const Adagrad optimizer = {batch_.rate * gains[row], width};
      float* const values = batch_.rows[slots_[row]];
      const float* const gradient = gradients_[row];
      const float* const later = batch_.rows[slots_[std::min(row + kRowsAhead, slots_.size() - 1)]];
      for_each_vector(width, [&](std::size_t at) HWY_ATTR {
        if (at % kFloatsPerCacheLine == 0) optimizer.prefetch(later + at);
        optimizer.apply(values + at, load(gradient + at));
      });
    }
    for (Slot age = 0; age < age_weights_.size(); ++age) {
      const Floats gradient = splat(sum_of(load(age_gradients_[age])));
      Adagrad{batch_.rate * batch_.age_gains[age], width}.apply(
          batch_.age_rows[batch_.age_slots[age]],
          hn::IfThenElseZero(hn::FirstN(kFloats, 1), gradient));
    }
  }

  std::size_t columns() const { return round_up(count_, kFloatsPerCacheLine); }

  const HistoryBatch& batch_;
  const HistoryExamples& all_;
  std::size_t width_;
  std::size_t negatives_;

  // Of the current minibatch.
  std::size_t first_ = 0;  // Its first example.
  std::size_t count_ = 0;
  std::span<const Slot> slots_;
  std::span<const HistoryExamples::Link> links_;
  std::vector<const float*> vectors_;
  std::vector<float> age_weights_;
  std::array<float, kHistoryMinibatch> totals_{};  // Of each example's odds for the negatives.
  std::array<float, kHistoryMinibatch> pushes_{};
  Rows users_;
  Rows users_by_column_;
  Rows target_gradients_;  // The part of each user's gradient that comes from the targets,
  Rows user_gradients_;    // and from the negatives, before its push.
  Rows negative_vectors_;
  Rows negative_gradients_;
  Rows odds_;           // The exponential of each negative's score for each example.
  Rows age_gradients_;  // Each is the sum of a vector's lanes.
  Rows gradients_;      // For each of the rows.
  Rows pooled_;
};

double train_minibatches(const HistoryBatch& batch, Matrix<float>& scratch) {
  if (batch.examples.size() == 0) return 0;
  MinibatchRunner runner(batch, scratch);
  double loss = 0;
  for (std::size_t i = 0; i + 1 < batch.examples.minibatches.size(); ++i) loss += runner.run(i);
  return loss;
}

}  // namespace
}  // namespace firth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace firth {

HWY_EXPORT(train_minibatches);

double train_histories(const HistoryBatch& batch, Matrix<float>& scratch) {
  return HWY_DYNAMIC_DISPATCH(train_minibatches)(batch, scratch);
}

}  // namespace firth
#endif
