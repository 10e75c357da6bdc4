#include "base/matrix.h"
#include "kernels/coefficients.h"
#include "kernels/gibbs.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/gibbs_sparse.cc"
#include <hwy/foreach_target.h>

#include "kernels/draw-inl.h"

HWY_BEFORE_NAMESPACE();
namespace firth::HWY_NAMESPACE {
namespace {

// Loads lane by lane, since the gather instructions are slower on Zen.
template <class D>
HWY_INLINE hn::Vec<D> look_up(D tag, const float* table, const Topic* indices) {
  constexpr std::size_t kCount = hn::MaxLanes(D());
  if constexpr (kCount == 16 || kCount == 8) {
    const HalfTag<D> half;
    return Combine(tag, look_up(half, table, indices + kCount / 2), look_up(half, table, indices));
  } else {
    auto values = hn::Set(tag, table[indices[0]]);
    FIRTH_UNROLLED for (std::size_t lane = 1; lane < kCount; ++lane)
      values = hn::InsertLane(values, lane, table[indices[lane]]);
    return values;
  }
}

// A weight is n_wk * coefficient, over the word's few topics, plus beta * coefficient over all. The
// second part is small, and its sum is known, so it is searched only when the draw lands in it.
class SparseSampler {
 public:
  SparseSampler(const GibbsBlock<SparseRows>& block, const GibbsPriors& priors)
      : block_(block),
        beta_(priors.beta),
        coefficients_(block.totals, priors),
        running_sums_(1, priors.alpha.size()),
        of_documents_(priors.of_documents),
        alpha_(zeros<float>(padded<float>(priors.alpha.size()))) {}

  void run() {
    std::size_t token = 0;
    for (std::size_t d = 0; d < block_.documents.size() && !block_.abandon.stop_requested(); ++d) {
      if (of_documents_.covariates > 0) use_profile(of_documents_.profile_of[block_.documents[d]]);
      prefetch_documents(d);
      coefficients_.open_document(block_.document_rows.sparse, block_.documents[d]);
      const std::span<Topic> topics = block_.topics.subspan(token, block_.lengths[d]);
      for (Topic& topic : topics) {
        prefetch(token);
        coefficients_.move(topic, -1);
        topic = resample(block_.words[token++], topic);
        coefficients_.move(topic, 1);
      }
      coefficients_.close_document(block_.document_rows.sparse, block_.documents[d], topics);
    }
  }

 private:
  HWY_NOINLINE void use_profile(std::size_t profile) {
    if (std::exchange(profile_, profile) == profile) return;
    const std::span<float> alpha(alpha_.get(), block_.totals.size());
    fill_prior(of_documents_, profile, alpha);
    coefficients_.set_alpha(alpha);
  }

  HWY_INLINE void prefetch_documents(std::size_t current) const {
    const SparseRows& rows = block_.document_rows.sparse;
    const std::size_t last = block_.documents.size() - 1;
    __builtin_prefetch(&rows.extents[block_.documents[std::min(current + 2, last)]]);
    const auto [first, length] = rows.extents[block_.documents[std::min(current + 1, last)]];
    prefetch_bytes(rows.columns + first, length * sizeof(Topic) + kCacheLine);
    prefetch_bytes(rows.counts + first, length * sizeof(std::int32_t) + kCacheLine);
  }

  HWY_INLINE void prefetch(std::size_t token) const {
    const SparseRows& rows = block_.word_rows;
    const std::size_t last = block_.words.size() - 1;
    __builtin_prefetch(&rows.extents[block_.words[std::min(token + 6, last)]]);
    const std::size_t first = rows.extents[block_.words[std::min(token + 3, last)]].first;
    prefetch_bytes(rows.columns + first, 3 * kCacheLine);
    prefetch_bytes(rows.counts + first, 5 * kCacheLine);
  }

  // The token is left in the word's row, and discounted as the row is read: often it stays put.
  HWY_INLINE Topic resample(std::size_t word, Topic old) {
    SparseRows::Extent& extent = block_.word_rows.extents[word];
    Topic* const topics = block_.word_rows.columns + extent.first;
    std::int32_t* const counts = block_.word_rows.counts + extent.first;
    float* const running_sums = running_sums_.data();
    const float* const coefficients = coefficients_.values();
    const std::size_t length = extent.length;

    Floats sums = hn::Zero(kFloats);
    Ints positions = hn::Iota(kInts, 0);
    Ints old_position = hn::Zero(kInts);
    for (std::size_t at = 0; at < length; at += kLanes) {
      const Ints topic = hn::PromoteTo(kInts, hn::LoadU(hn::Rebind<Topic, IntTag>(), topics + at));
      const Ints count = hn::Load(kInts, counts + at);
      const auto is_old =
          hn::And(hn::Eq(topic, hn::Set(kInts, old)), hn::Lt(hn::Zero(kInts), count));
      old_position = hn::IfThenElse(is_old, positions, old_position);
      positions = hn::Add(positions, hn::Set(kInts, kLanes));
      const Floats others = hn::ConvertTo(kFloats, hn::Add(count, hn::VecFromMask(kInts, is_old)));
      sums = hn::MulAdd(others, look_up(kFloats, coefficients, topics + at), sums);
      store(sums, running_sums + at);
    }
    const float in_word = sum_of(sums);
    const float point =
        block_.random.uniform() * (in_word + static_cast<float>(beta_ * coefficients_.sum()));

    Topic drawn = old;
    if (HWY_LIKELY(point < in_word)) {
      const Floats limits = hn::Sub(splat(point), lanes_before(sums));
      Ints passed = hn::Zero(kInts);
      for (std::size_t at = 0; at < length; at += kLanes)
        passed = count_passed(passed, load(running_sums + at), limits);
      const std::size_t position = drawn_position(passed, divide_up(length, kLanes));
      if (HWY_UNLIKELY(position >= length)) return old;
      drawn = topics[position];
      ++counts[position];
    } else {
      drawn = coefficients_.find((point - in_word) / beta_);
      block_.word_rows.add(word, drawn, 1);
    }
    const auto left = static_cast<std::size_t>(hn::GetLane(hn::SumOfLanes(kInts, old_position)));
    if (--counts[left] == 0) {
      const std::size_t last = --extent.length;
      topics[left] = topics[last];
      std::swap(counts[left], counts[last]);
    }
    return drawn;
  }

  GibbsBlock<SparseRows> block_;
  double beta_;
  Coefficients coefficients_;
  Matrix<float> running_sums_;
  DocumentPriors of_documents_;
  hwy::AlignedFreeUniquePtr<float[]> alpha_;
  std::size_t profile_ = -1;  // Whose alpha the coefficients have.
};

void run_sparse(const GibbsBlock<SparseRows>& block, const GibbsPriors& priors) {
  SparseSampler(block, priors).run();
}

}  // namespace
}  // namespace firth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace firth {

HWY_EXPORT(run_sparse);

void sample_sparse(const GibbsBlock<SparseRows>& block, const GibbsPriors& priors) {
  HWY_DYNAMIC_DISPATCH(run_sparse)(block, priors);
}

}  // namespace firth
#endif
