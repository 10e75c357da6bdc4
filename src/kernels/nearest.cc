#include "kernels/nearest.h"

#include <algorithm>
#include <bit>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/nearest.cc"
#include <hwy/foreach_target.h>

#include "kernels/transpose-inl.h"

HWY_BEFORE_NAMESPACE();
namespace firth::HWY_NAMESPACE {
namespace {

void scale_to_unit(std::span<float> row) {
  Floats sums = hn::Zero(kFloats);
  const float* const self = row.data();
  for (std::size_t at = 0; at < row.size(); at += kLanes)
    sums = hn::MulAdd(load(self + at), load(self + at), sums);
  const float sum = sum_of(sums);
  if (!std::isnormal(sum)) {  // The squares left the range of a float, or the row is zero.
    double squares = 0;
    for (const double x : row) squares += x * x;
    for (float& x : row) x = squares > 0 ? static_cast<float>(x / std::sqrt(squares)) : 0;
    return;
  }
  const Floats scale = splat(1 / std::sqrt(sum));
  for (std::size_t at = 0; at < row.size(); at += kLanes)
    store(hn::Mul(load(self + at), scale), row.data() + at);
}

// A panel is three vectors' worth of rows, transposed. Each lane then sums one whole dot product,
// in the same order however many queries there are, and nothing is summed across lanes.
constexpr std::size_t kPanelVectors = 3;
constexpr std::size_t kPanelRows = kPanelVectors * kLanes;
static_assert(kRowsPerScan % kPanelRows == 0);

struct Panel {
  const float* columns;
  std::size_t first_row;
  std::size_t rows;
};

void transpose(const Matrix<float>& rows, std::size_t first_row, float* columns) {
  for (std::size_t v = 0; v < kPanelVectors; ++v) {
    for (std::size_t at = 0; at < rows.width(); at += kLanes) {
      Floats square[kLanes];
      load_transposed(rows[first_row + v * kLanes].data() + at, rows.stride(), square);
      FIRTH_UNROLLED for (std::size_t lane = 0; lane < kLanes; ++lane)
        store(square[lane], columns + (at + lane) * kPanelRows + v * kLanes);
    }
  }
}

// Takes the queries from `first` on, `kQueries` at a time, and then the rest in smaller groups.
template <std::size_t kQueries>
void scan_panel(const Panel& panel, const Matrix<float>& queries, std::size_t first,
                std::span<const float> floors, const Candidate& found) {
  const std::size_t width = queries.width();
  const std::size_t stride = queries.stride();
  for (; first + kQueries <= floors.size(); first += kQueries) {
    Floats sums[kQueries][kPanelVectors];
    FIRTH_UNROLLED for (auto& line : sums) {
      FIRTH_UNROLLED for (Floats& sum : line)
        sum = hn::Zero(kFloats);
    }
    const float* const query = queries[first].data();
    for (std::size_t at = 0; at < width; ++at) {
      Floats column[kPanelVectors];
      FIRTH_UNROLLED for (std::size_t v = 0; v < kPanelVectors; ++v)
        column[v] = in_register(load(panel.columns + at * kPanelRows + v * kLanes));
      FIRTH_UNROLLED for (std::size_t q = 0; q < kQueries; ++q) {
        const Floats factor = splat(query[q * stride + at]);
        FIRTH_UNROLLED for (std::size_t v = 0; v < kPanelVectors; ++v)
          sums[q][v] = hn::MulAdd(factor, column[v], sums[q][v]);
      }
    }
    HWY_ALIGN float scores[kQueries][kPanelRows];
    unsigned promising = 0;
    FIRTH_UNROLLED for (std::size_t q = 0; q < kQueries; ++q) {
      Floats most = sums[q][0];
      FIRTH_UNROLLED for (std::size_t v = 0; v < kPanelVectors; ++v) {
        store(sums[q][v], &scores[q][v * kLanes]);
        most = hn::Max(most, sums[q][v]);
      }
      promising |= (hn::AllFalse(kFloats, hn::Gt(most, splat(floors[first + q]))) ? 0U : 1U) << q;
    }
    for (; promising != 0; promising &= promising - 1) {
      const std::size_t q = std::countr_zero(promising);
      for (std::size_t r = 0; r < panel.rows; ++r) {
        if (scores[q][r] > floors[first + q]) found(first + q, panel.first_row + r, scores[q][r]);
      }
    }
  }
  if constexpr (kQueries > 1) scan_panel<kQueries / 2>(panel, queries, first, floors, found);
}

void scan(const Matrix<float>& queries, const Matrix<float>& rows, std::size_t count,
          std::span<const float> floors, const Candidate& found) {
  const auto columns = zeros<float>(rows.stride() * kPanelRows);
  for (std::size_t first = 0; first < count; first += kPanelRows) {
    transpose(rows, first, columns.get());
    scan_panel<kRegisters / 4>({columns.get(), first, std::min(kPanelRows, count - first)}, queries,
                               0, floors, found);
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
