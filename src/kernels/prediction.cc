#include "kernels/prediction.h"

#include <bit>
#include <cmath>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/prediction.cc"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/contrib/math/math-inl.h>

#include "kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace firth::HWY_NAMESPACE {
namespace {

// Sums `kVectors` vectors of each row, from the column `at`. They may reach into the next row.
template <std::size_t kVectors, class Tag>
HWY_INLINE void add_columns(Tag tag, PlainRows table, std::span<const std::uint32_t> rows,
                            std::span<const float> weights, std::size_t at, float* sum) {
  constexpr std::size_t kStep = hn::MaxLanes(Tag());
  constexpr std::size_t kAhead = 24;
  const float* const values = table.values.data() + at;
  const std::size_t room = table.values.size() - at;
  const std::size_t columns = std::min(kVectors * kStep, table.width - at);
  const auto prefetch = [&](std::size_t i) {
    const float* const row = values + rows[i] * table.width;
    FIRTH_UNROLLED for (std::size_t d = 0; d < kVectors * kStep; d += kFloatsPerCacheLine)
      __builtin_prefetch(row + d);
    __builtin_prefetch(row + kVectors * kStep - 1);
  };
  for (std::size_t i = 0; i < std::min(kAhead, rows.size()); ++i) prefetch(i);
  std::conditional_t<HWY_HAVE_SCALABLE, Floats, hn::Vec<Tag>> sums[kVectors];  // See FIRTH_SIZED.
  FIRTH_UNROLLED for (auto& each : sums)
    each = hn::Zero(tag);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (i + kAhead < rows.size()) prefetch(i + kAhead);
    const std::size_t start = rows[i] * table.width;
    const float weight = weights.empty() ? 1 : weights[i];
    if (start + kVectors * kStep > room) [[unlikely]] {  // Vectors would reach past the table.
      for (std::size_t d = 0; d < columns; ++d) sum[at + d] += weight * values[start + d];
      continue;
    }
    FIRTH_UNROLLED for (std::size_t v = 0; v < kVectors; ++v)
      sums[v] =
          hn::MulAdd(hn::Set(tag, weight), hn::LoadU(tag, values + start + v * kStep), sums[v]);
  }
  FIRTH_UNROLLED for (std::size_t v = 0; v < kVectors; ++v) {
    float* const to = sum + at + v * kStep;
    hn::StoreU(hn::Add(hn::LoadU(tag, to), sums[v]), tag, to);
  }
}

// Wider loads would reach into cache lines that the row does not have.
constexpr hn::CappedTag<float, 4> kNarrow;

template <std::size_t kVectors>
void add_narrow_rows(PlainRows table, std::span<const std::uint32_t> rows,
                     std::span<const float> weights, float* sum) {
  if constexpr (kVectors > 1) {
    if (table.width <= (kVectors - 1) * hn::MaxLanes(kNarrow)) {
      add_narrow_rows<kVectors - 1>(table, rows, weights, sum);
      return;
    }
  }
  add_columns<kVectors>(kNarrow, table, rows, weights, 0, sum);
}

void add_plain_rows(PlainRows table, std::span<const std::uint32_t> rows,
                    std::span<const float> weights, float* sum) {
  if (table.width % kLanes != 0 && table.width <= 6 * hn::MaxLanes(kNarrow)) {
    add_narrow_rows<6>(table, rows, weights, sum);
    return;
  }
  const std::size_t width = round_up(table.width, kLanes);
  std::size_t at = 0;
  for (; at + 6 * kLanes <= width; at += 6 * kLanes)
    add_columns<6>(kFloats, table, rows, weights, at, sum);
  for (; at + 2 * kLanes <= width; at += 2 * kLanes)
    add_columns<2>(kFloats, table, rows, weights, at, sum);
  if (at < width) add_columns<1>(kFloats, table, rows, weights, at, sum);
}

void add_plain_dots(PlainRows table, std::size_t first, std::span<const float> vector,
                    std::span<float> scores) {
  const std::size_t dim = vector.size();
  const std::size_t whole = dim / kLanes * kLanes;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    const float* const row = table[first + i].data();
    Floats sum = splat(0);
    for (std::size_t at = 0; at < whole; at += kLanes)
      sum = hn::MulAdd(hn::LoadU(kFloats, row + at), hn::LoadU(kFloats, &vector[at]), sum);
    float rest = 0;
    for (std::size_t at = whole; at < dim; ++at) rest += row[at] * vector[at];
    scores[i] += sum_of(sum) + rest;
  }
}

// It is here for the processor's instruction that counts bits.
std::size_t find_all_bucket_rows(std::span<const BucketCell> index, std::uint32_t first_row,
                                 std::span<std::uint32_t> buckets) {
  if (index.empty()) {
    for (std::uint32_t& bucket : buckets) bucket += first_row;
    return buckets.size();
  }
  std::size_t found = 0;
  for (const std::uint32_t bucket : buckets) {
    const BucketCell cell = index[bucket / BucketCell::kBuckets];
    const std::uint32_t bit = 1U << bucket % BucketCell::kBuckets;
    buckets[found] = first_row + cell.rows_before + __builtin_popcount(cell.bits & (bit - 1));
    found += (cell.bits & bit) != 0 ? 1 : 0;
  }
  return found;
}

float sum_all_odds(std::span<const float> scores, float highest) {
  const std::size_t whole = scores.size() / kLanes * kLanes;
  Floats sums = splat(0);
  for (std::size_t at = 0; at < whole; at += kLanes) {
    const Floats power = hn::Sub(hn::LoadU(kFloats, &scores[at]), splat(highest));
    sums = hn::Add(sums, hn::Exp(kFloats, hn::Max(power, splat(-60))));
  }
  float sum = sum_of(sums);
  for (const float score : scores.subspan(whole)) sum += std::exp(score - highest);
  return sum;
}

// A bit for each of 64 bytes, set if it separates tokens.
HWY_INLINE std::uint64_t separator_bits(const std::uint8_t* bytes) {
  const hn::CappedTag<std::int8_t, 64> tag;
  std::uint64_t all = 0;
  for (std::size_t at = 0; at < 64; at += hn::MaxLanes(tag)) {
    const auto some = hn::LoadU(tag, reinterpret_cast<const std::int8_t*>(bytes) + at);
    const auto is_control =
        hn::And(hn::Gt(some, hn::Set(tag, '\t' - 1)), hn::Lt(some, hn::Set(tag, '\r' + 1)));
    const auto is_blank = hn::Or(hn::Eq(some, hn::Set(tag, ' ')), hn::Eq(some, hn::Zero(tag)));
    std::uint64_t bits = 0;
    hn::StoreMaskBits(tag, hn::Or(is_control, is_blank), reinterpret_cast<std::uint8_t*>(&bits));
    all |= bits << at;
  }
  return all;
}

std::size_t find_all_tokens(std::string_view text, std::uint32_t* borders) {
  const std::uint32_t* const first = borders;
  std::uint64_t before = 1;  // Whether the byte before these 64 is a separator.
  for (std::size_t at = 0; at <= text.size(); at += 64) {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data()) + at;
    std::uint8_t last[64] = {};
    if (at + 64 > text.size()) {
      std::copy(bytes, bytes + (text.size() - at), last);
      bytes = last;
    }
    const std::uint64_t bits = separator_bits(bytes);
    for (std::uint64_t edges = bits ^ (bits << 1 | before); edges != 0; edges &= edges - 1)
      *borders++ = at + std::countr_zero(edges);
    before = bits >> 63;
  }
  return (borders - first) / 2;
}

}  // namespace
}  // namespace firth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace firth {

HWY_EXPORT(add_plain_rows);
HWY_EXPORT(add_plain_dots);
HWY_EXPORT(find_all_bucket_rows);
HWY_EXPORT(sum_all_odds);
HWY_EXPORT(find_all_tokens);

void add_rows(PlainRows table, std::span<const std::uint32_t> rows, std::span<const float> weights,
              float* sum) {
  HWY_DYNAMIC_DISPATCH(add_plain_rows)(table, rows, weights, sum);
}
void add_dots(PlainRows table, std::size_t first, std::span<const float> vector,
              std::span<float> scores) {
  HWY_DYNAMIC_DISPATCH(add_plain_dots)(table, first, vector, scores);
}
std::size_t find_bucket_rows(std::span<const BucketCell> index, std::uint32_t first_row,
                             std::span<std::uint32_t> buckets) {
  return HWY_DYNAMIC_DISPATCH(find_all_bucket_rows)(index, first_row, buckets);
}
float sum_of_odds(std::span<const float> scores, float highest) {
  return HWY_DYNAMIC_DISPATCH(sum_all_odds)(scores, highest);
}
std::size_t find_tokens(std::string_view text, std::uint32_t* borders) {
  return HWY_DYNAMIC_DISPATCH(find_all_tokens)(text, borders);
}

}  // namespace firth
#endif
