#include "kernels/bags.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/bags.cc"
#include <hwy/foreach_target.h>

#include "kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace firth::HWY_NAMESPACE {
namespace {

constexpr std::size_t kMembersAhead = 16;  // How early a row is prefetched.

// Visits the columns in slices that fit the registers: `visit<kVectors>(first_column)`.
template <class Visit>
HWY_INLINE void for_each_slice(std::size_t dim, const Visit& visit) {
  const std::size_t width = round_up(dim, kLanes);
  std::size_t at = 0;
  for (; at + 8 * kLanes <= width; at += 8 * kLanes) visit.template operator()<8>(at);
  for (; at + 2 * kLanes <= width; at += 2 * kLanes) visit.template operator()<2>(at);
  if (at < width) visit.template operator()<1>(at);
}

template <std::size_t kVectors, bool kWrite>
HWY_INLINE void prefetch_member(const BagBatch& batch, std::size_t member, std::size_t at) {
  const float* const row = batch.table[batch.rows[std::min(member, batch.rows.size() - 1)]] + at;
  FIRTH_UNROLLED for (std::size_t i = 0; i < kVectors * kLanes; i += kFloatsPerCacheLine)
    kWrite ? prefetch_to_write(row + i) : __builtin_prefetch(row + i);
}

void pool_all(const BagBatch& shared) {
  const BagBatch batch = shared;  // A local copy need not be read again after each store.
  const std::size_t state = padded<float>(batch.dim);
  for (Slot bag = 0; bag + 1 < batch.offsets.size(); ++bag) {
    const std::size_t first = batch.offsets[bag];
    const std::size_t last = batch.offsets[bag + 1];
    for_each_slice(batch.dim, [&]<std::size_t kVectors>(std::size_t at) HWY_ATTR {
      Floats sums[kVectors];
      FIRTH_UNROLLED for (Floats& sum : sums)
        sum = hn::Zero(kFloats);
      for (std::size_t member = first; member < last; ++member) {
        prefetch_member<kVectors, false>(batch, member + kMembersAhead, at);
        const float* const row = batch.table[batch.rows[member]] + at;
        const Floats weight = splat(batch.weights[member]);
        FIRTH_UNROLLED for (std::size_t v = 0; v < kVectors; ++v)
          sums[v] = hn::MulAdd(weight, load(row + v * kLanes), sums[v]);
      }
      FIRTH_UNROLLED for (std::size_t v = 0; v < kVectors; ++v) {
        store(sums[v], batch.pooled[bag] + at + v * kLanes);
        store(sums[v], batch.before[bag] + at + v * kLanes);
      }
    });
    for (std::size_t at = state; batch.adagrad && at < 2 * state; at += kLanes) {
      const Floats squares = load(batch.table[batch.rows[first]] + at);
      store(squares, batch.pooled[bag] + at);
      store(squares, batch.before[bag] + at);
    }
  }
}

void scatter_all(const BagBatch& shared) {
  const BagBatch batch = shared;
  const std::size_t state = padded<float>(batch.dim);
  for (Slot bag = 0; bag + 1 < batch.offsets.size(); ++bag) {
    const std::size_t first = batch.offsets[bag];
    const std::size_t last = batch.offsets[bag + 1];
    const auto change = [&](std::size_t at) HWY_ATTR {
      return hn::Sub(load(batch.pooled[bag] + at), load(batch.before[bag] + at));
    };
    for_each_slice(batch.dim, [&]<std::size_t kVectors>(std::size_t at) HWY_ATTR {
      Floats changes[kVectors];
      FIRTH_UNROLLED for (std::size_t v = 0; v < kVectors; ++v)
        changes[v] = change(at + v * kLanes);
      for (std::size_t member = first; member < last; ++member) {
        prefetch_member<kVectors, true>(batch, member + kMembersAhead, at);
        float* const row = batch.table[batch.rows[member]] + at;
        const Floats gain = splat(batch.gains[member]);
        FIRTH_UNROLLED for (std::size_t v = 0; v < kVectors; ++v)
          store(hn::MulAdd(gain, changes[v], load(row + v * kLanes)), row + v * kLanes);
      }
    });
    float* const own = batch.table[batch.rows[first]];
    for (std::size_t at = state; batch.adagrad && at < 2 * state; at += kLanes)
      store(hn::Add(load(own + at), change(at)), own + at);
  }
}

}  // namespace
}  // namespace firth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace firth {

HWY_EXPORT(pool_all);
HWY_EXPORT(scatter_all);

void pool_bags(const BagBatch& batch) { HWY_DYNAMIC_DISPATCH(pool_all)(batch); }
void scatter_changes(const BagBatch& batch) { HWY_DYNAMIC_DISPATCH(scatter_all)(batch); }

}  // namespace firth
#endif
