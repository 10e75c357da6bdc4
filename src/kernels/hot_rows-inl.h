// A thread's own copies of the rows that one batch names most often.
//
// A row's cache lines travel to each core that writes it. With dozens of cores, they would all
// queue for the commonest negatives and the top of the Huffman tree. Every 29th use of a row is
// sampled, and a row that is sampled twice is copied. However hot a row is, a batch then writes the
// shared one about 25 times at most, on average.
#if defined(FIRTH_KERNELS_HOT_ROWS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FIRTH_KERNELS_HOT_ROWS_INL_H
#undef FIRTH_KERNELS_HOT_ROWS_INL_H
#else
#define FIRTH_KERNELS_HOT_ROWS_INL_H
#endif

#include <array>
#include <bit>
#include <span>
#include <utility>
#include <vector>

#include "kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace firth::HWY_NAMESPACE {
// Internal linkage: the window kernel is built without ThreadSanitizer, and the linker must not
// swap in an instrumented copy of this class.
namespace {

class HotRows {
 public:
  // Points the mentions of hot rows at their copies. A row is `columns` parameters and then
  // `state`.
  HotRows(std::span<float*> mentions, std::size_t columns, std::size_t state)
      : columns_(columns), stride_(columns + state) {
    struct Bucket {
      float* shared;
      float* own;
    };
    std::vector<Bucket> buckets(1 << kBucketBits);
    // It differs between batches, so that no two hot rows always collide.
    const std::uint64_t factor = 0x9E3779B97F4A7C15 * (2 * mentions.size() + 1);
    const auto bucket_of = [&](const float* row) -> Bucket& {
      const auto bits = std::bit_cast<std::uintptr_t>(row) * factor;
      return buckets[(bits ^ bits << 21) >> (64 - kBucketBits)];
    };
    for (std::size_t i = 0; i < mentions.size() && shared_.size() < kMostRows; i += kSampleGap) {
      Bucket& bucket = bucket_of(mentions[i]);
      if (bucket.shared != nullptr) continue;
      if (std::exchange(bucket.own, mentions[i]) == mentions[i])
        shared_.push_back(bucket.shared = mentions[i]);
    }
    copies_ = zeros<float>((2 * shared_.size() + 1) * stride_);
    for (std::size_t i = 0; i < shared_.size(); ++i) {
      std::copy_n(shared_[i], stride_, own(i));
      std::copy_n(own(i), stride_, own(i) + stride_);
      bucket_of(shared_[i]).own = own(i);
    }
    for (float*& row : mentions) {
      const Bucket& bucket = bucket_of(row);
      row = std::array{row, bucket.own}[bucket.shared == row ? 1 : 0];  // With no branch.
    }
  }

  // Threads that start from the same row make much the same correction, and the sum of many would
  // overshoot. So a change is cut by as much as the others have already moved the row its way.
  void merge() {
    for (std::size_t i = 0; i < shared_.size(); ++i) {
      float* const row = shared_[i];
      const float* const before = own(i) + stride_;
      const auto change = [&](std::size_t at)
                              HWY_ATTR { return hn::Sub(load(own(i) + at), load(before + at)); };
      Floats squares = hn::Zero(kFloats);
      Floats along = hn::Zero(kFloats);
      for (std::size_t at = 0; at < columns_; at += kLanes) {
        squares = hn::MulAdd(change(at), change(at), squares);
        along = hn::MulAdd(change(at), hn::Sub(load(row + at), load(before + at)), along);
      }
      const float whole = sum_of(squares);
      const float left = whole > 0 ? 1 - std::clamp(sum_of(along) / whole, 0.0F, 1.0F) : 1;
      for (std::size_t at = 0; at < stride_; at += kLanes)
        store(hn::MulAdd(change(at), splat(at < columns_ ? left : 1), load(row + at)), row + at);
    }
  }

 private:
  static constexpr std::size_t kSampleGap = 29;  // A prime, since steps repeat a pattern.
  static constexpr std::size_t kBucketBits = 11;
  static constexpr std::size_t kMostRows = 256;

  // Each is followed by the row as it was when copied.
  float* own(std::size_t i) const { return copies_.get() + 2 * i * stride_; }

  std::size_t columns_;
  std::size_t stride_;
  std::vector<float*> shared_;
  hwy::AlignedFreeUniquePtr<float[]> copies_;
};

}  // namespace
}  // namespace firth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
