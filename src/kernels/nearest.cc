#include "kernels/nearest.h"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/nearest.cc"
#include <hwy/foreach_target.h>

#include "kernels/dots-inl.h"

HWY_BEFORE_NAMESPACE();
namespace firth::HWY_NAMESPACE {
namespace {

void scale_to_unit(std::span<float> row) {
  const float* const self = row.data();
  HWY_ALIGN float line[kLine];
  dot_tile<1, 1>(&self, &self, row.size(), line);
  if (!std::isnormal(line[0])) {  // The squares left the range of a float, or the row is zero.
    double squares = 0;
    for (const double x : row) squares += x * x;
    for (float& x : row) x = squares > 0 ? static_cast<float>(x / std::sqrt(squares)) : 0;
    return;
  }
  const Floats scale = splat(1 / std::sqrt(line[0]));
  for (std::size_t at = 0; at < row.size(); at += kLanes)
    store(hn::Mul(load(self + at), scale), row.data() + at);
}

HWY_INLINE bool any_above(const float* line, float floor) {
  const hn::CappedTag<float, 4> tag;
  auto most = hn::Load(tag, line);
  for (std::size_t at = hn::MaxLanes(tag); at < kLine; at += hn::MaxLanes(tag)) {
    most = hn::Max(most, hn::Load(tag, line + at));
  }
  return !hn::AllFalse(tag, hn::Gt(most, hn::Set(tag, floor)));
}

void scan(const Matrix<float>& queries, const Matrix<float>& rows, std::size_t count,
          std::span<const float> floors, const Candidate& found) {
  constexpr std::size_t kQueries = 8;  // With the rows, they stay in the first-level cache.
  const std::size_t width = round_up(rows.width(), kLanes);
  for (std::size_t first_query = 0; first_query < queries.rows(); first_query += kQueries) {
    const std::size_t asked = std::min(kQueries, queries.rows() - first_query);
    const float* left[kQueries] = {};
    for (std::size_t q = 0; q < asked; ++q) left[q] = queries[first_query + q].data();

    for (std::size_t first_row = 0; first_row < count; first_row += kTile) {
      const float* right[kTile];
      for (std::size_t r = 0; r < kTile; ++r)
        right[r] = rows[std::min(first_row + r, count - 1)].data();
      HWY_ALIGN float lines[kQueries * kLine];
      dot_lines<kTile>(left, asked, right, width, lines);
      for (std::size_t q = 0; q < asked; ++q) {
        const float* const line = lines + q * kLine;
        if (!any_above(line, floors[first_query + q])) continue;
        for (std::size_t r = 0; r < std::min(kTile, count - first_row); ++r) {
          if (line[r] > floors[first_query + q]) found(first_query + q, first_row + r, line[r]);
        }
      }
    }
  }
}

}  // namespace
}  // namespace firth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace firth {

HWY_EXPORT(scale_to_unit);
HWY_EXPORT(scan);

void copy_unit(std::span<const float> from, std::span<float> to) {
  std::ranges::copy(from, to.begin());
  HWY_DYNAMIC_DISPATCH(scale_to_unit)(to);
}

void scan_rows(const Matrix<float>& queries, const Matrix<float>& rows, std::size_t count,
               std::span<const float> floors, const Candidate& found) {
  HWY_DYNAMIC_DISPATCH(scan)(queries, rows, count, floors, found);
}

}  // namespace firth
#endif
