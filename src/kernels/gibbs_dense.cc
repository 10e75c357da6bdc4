#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#include "base/matrix.h"
#include "kernels/gibbs.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/gibbs_dense.cc"
#include <hwy/foreach_target.h>

#include "kernels/draw-inl.h"
#include "kernels/transpose-inl.h"

HWY_BEFORE_NAMESPACE();
namespace firth::HWY_NAMESPACE {
namespace {

constexpr std::size_t kMostCursors = 16;
constexpr std::size_t kLeastCursorTokens = 256;
constexpr std::size_t kStepsPerCheck = 256;
constexpr std::size_t kAnyWidth = 0;

HWY_INLINE Ints load_counts(const std::int32_t* counts) { return hn::Load(kInts, counts); }
HWY_INLINE Ints load_counts(const std::uint16_t* counts) {
  return hn::PromoteTo(kInts, hn::Load(hn::Rebind<std::uint16_t, IntTag>(), counts));
}

// A document that is being sampled. Between steps, its current token is out of the counts.
template <class WordCount>
struct DocumentCursor {
  const std::uint32_t* word;
  Topic* topic;
  const Topic* end;
  WordCount* word_row;
  std::int32_t* document_row;
  // Each cursor has rows of its own: for the counts of a sparse document, and for its prior.
  std::int32_t* unpacked;
  float* alpha;
  std::size_t document;  // Its number in the block.
};

// A token's draw depends on the one before it in its document, and is bound by latency. So several
// documents are interleaved: a step takes one token from each cursor, and does each phase for all
// of them before the next. Rows of few topics have their number of SIMD vectors as a constant.
template <class WordCount, std::size_t kVectors>
class DenseSampler {
 public:
  DenseSampler(const GibbsBlock<RowsOf<WordCount>>& block, const GibbsPriors& priors)
      : block_(block),
        topics_(priors.alpha.size()),
        beta_(static_cast<float>(priors.beta)),
        beta_sum_(static_cast<float>(priors.beta_sum)),
        rows_(zeros<float>(kRows * width() + kMostCursors * running_width())),
        changes_(zeros<std::int32_t>((1 + kMostCursors) * width())),
        of_documents_(priors.of_documents),
        alphas_(zeros<float>(kMostCursors * width())) {
    for (std::size_t s = 0; s < kMostCursors; ++s) {
      cursors_[s].unpacked = &changes_[(1 + s) * width()];
      cursors_[s].alpha = &alphas_[s * width()];
    }
    std::ranges::copy(priors.alpha, row(kAlpha));
    std::fill_n(row(kIsTopic), topics_, 1.0F);
    std::fill_n(row(kRows), kMostCursors * running_width(), std::numeric_limits<float>::max());
  }

  void run() {
    const std::size_t most =
        std::clamp<std::size_t>(block_.words.size() / kLeastCursorTokens, 1, kMostCursors);
    for (std::size_t step = 0;; ++step) {
      if (step % kStepsPerCheck == 0) {
        add_changes();
        if (block_.abandon.stop_requested()) next_document_ = block_.documents.size();
      }
      const std::uint64_t bits = block_.random.next();
      // Cursors start at random steps, or copies of a text would always have the same word out of
      // the counts at once.
      if (count_ < most && (count_ == 0 || bits >> 63 != 0) && open_document(cursors_[count_]))
        ++count_;
      if (count_ == 0) break;
      prefetch_tokens(cursors_[step % kMostCursors], 32);
      refresh_scales();
      of_documents_.covariates > 0 ? weigh<true>() : weigh<false>();
      draw(static_cast<std::uint32_t>(bits));
      advance_cursors();
    }
    add_changes();
  }

 private:
  using Cursor = DocumentCursor<WordCount>;
  static constexpr std::size_t kCountsPerCacheLine = kCacheLine / sizeof(WordCount);
  enum Row : std::uint8_t { kAlpha, kIsTopic, kTotals, kScales, kScaledAlpha, kRows };

  std::size_t width() const {
    return kVectors == kAnyWidth ? round_up(topics_, kLanes) : kVectors * kLanes;
  }
  // The room for each cursor's prefix sums, which follow the rows. Its padding is FLT_MAX, so a
  // search never ends there.
  std::size_t running_width() const { return std::bit_ceil(width()); }
  float* row(Row number) const { return rows_.get() + number * width(); }

  template <class Count>
  static HWY_INLINE Floats as_floats(const Count* counts) {
    return hn::ConvertTo(kFloats, load_counts(counts));
  }

  void add_changes() {
    for (std::size_t k = 0; k < topics_; ++k)
      row(kTotals)[k] = static_cast<float>(block_.totals[k] += std::exchange(changes_[k], 0));
  }

  HWY_INLINE void prefetch_tokens(const Cursor& cursor, std::ptrdiff_t ahead) const {
    ahead = std::min(ahead, cursor.end - cursor.topic);
    __builtin_prefetch(cursor.word + ahead);
    __builtin_prefetch(cursor.topic + ahead);
  }

  static HWY_INLINE void count(const Cursor& cursor, std::int32_t* totals, std::size_t k,
                               std::int32_t change) {
    cursor.word_row[k] += change;
    cursor.document_row[k] += change;
    totals[k] += change;
  }

  bool has_sparse_documents() const { return block_.document_rows.sparse.extents != nullptr; }

  std::int32_t* unpack(std::size_t slot, std::int32_t* counts) const {
    const SparseRows& rows = block_.document_rows.sparse;
    const auto [first, length] = rows.extents[slot];
    for (std::size_t cell = first; cell < first + length; ++cell)
      counts[rows.columns[cell]] = rows.counts[cell];
    return counts;
  }

  // Writes a finished sparse document back, and leaves the cursor's row zeros.
  HWY_NOINLINE void pack(const Cursor& cursor) const {
    block_.document_rows.sparse.rewrite(
        block_.documents[cursor.document],
        {cursor.end - block_.lengths[cursor.document], cursor.end},
        [&](Topic k) { return std::exchange(cursor.unpacked[k], 0); });
  }

  HWY_NOINLINE bool open_document(Cursor& cursor) {
    const std::size_t documents = block_.documents.size();
    if (next_document_ == documents) return false;
    cursor.word = &block_.words[next_token_];
    cursor.topic = &block_.topics[next_token_];
    cursor.end = cursor.topic + block_.lengths[next_document_];
    cursor.word_row = block_.word_rows[*cursor.word];
    cursor.document = next_document_;
    const std::size_t slot = block_.documents[next_document_];
    cursor.document_row =
        has_sparse_documents() ? unpack(slot, cursor.unpacked) : block_.document_rows.dense[slot];
    if (of_documents_.covariates > 0)
      fill_prior(of_documents_, of_documents_.profile_of[slot], {cursor.alpha, topics_});
    count(cursor, changes_.get(), *cursor.topic, -1);
    prefetch_tokens(cursor, 16);
    next_token_ += block_.lengths[next_document_++];
    if (next_document_ == documents) return true;

    if (!has_sparse_documents()) {
      prefetch_bytes(block_.document_rows.dense[block_.documents[next_document_]],
                     width() * sizeof(std::int32_t));
    }
    const std::size_t last = block_.words.size() - 1;
    prefetch_bytes(block_.word_rows[block_.words[next_token_]], width() * sizeof(WordCount));
    const std::size_t later = std::min(next_token_ + block_.lengths[next_document_], last);
    __builtin_prefetch(&block_.words[later]);
    __builtin_prefetch(&block_.topics[later]);
    return true;
  }

  HWY_INLINE void refresh_scales() {
    for (std::size_t at = 0, end = width(); at < end; at += kLanes) {
      const Floats totals = hn::Add(load(row(kTotals) + at), as_floats(&changes_[at]));
      const Floats scale = hn::Div(load(row(kIsTopic) + at), hn::Add(totals, splat(beta_sum_)));
      store(scale, row(kScales) + at);
      store(hn::Mul(scale, load(row(kAlpha) + at)), row(kScaledAlpha) + at);
    }
  }

  // Computes each cursor's topic weights as prefix sums within each SIMD lane, and leaves the
  // lanes' totals in `sums_`.
  template <bool kOwnPriors>
  HWY_NOINLINE void weigh() {
    const std::size_t end = width();
    const std::size_t gap = running_width();
    const float* const scales = row(kScales);
    const float* const scaled_alpha = row(kScaledAlpha);
    const Floats beta = splat(beta_);
    const RowsOf<WordCount> word_rows = block_.word_rows;
    const std::uint32_t* const last_word = &block_.words.back();
    float* running = row(kRows);
    float* last = sums_.data();
    for (const Cursor& cursor : std::span(cursors_).first(count_)) {
      const WordCount* const word = cursor.word_row;
      const std::int32_t* const document = cursor.document_row;
      const WordCount* const upcoming = word_rows[cursor.word[cursor.word < last_word ? 1 : 0]];
      const float* const alpha = kOwnPriors ? cursor.alpha : scaled_alpha;
      Floats sums = hn::Zero(kFloats);
      const auto add = [&](std::size_t at) HWY_ATTR {
        const Floats counts = as_floats(document + at);
        const Floats coefficient =
            kOwnPriors ? hn::Mul(hn::Add(counts, load(alpha + at)), load(scales + at))
                       : hn::MulAdd(counts, load(scales + at), load(alpha + at));
        sums = hn::MulAdd(coefficient, hn::Add(as_floats(word + at), beta), sums);
        store(sums, running + at);
      };
      std::size_t at = 0;
      for (; at + kCountsPerCacheLine <= end; at += kCountsPerCacheLine) {
        prefetch_to_write(upcoming + at);
        FIRTH_UNROLLED for (std::size_t i = 0; i < kCountsPerCacheLine; i += kLanes)
          add(at + i);
      }
      if (at < end) prefetch_to_write(upcoming + at);
      for (; at < end; at += kLanes) add(at);
      store(sums, last);
      running += gap;
      last += kLanes;
    }
  }

  // Draws for all cursors at once, one in each SIMD lane. It finds the lane of prefix sums that
  // holds each cursor's random point, and then bisects that lane.
  HWY_INLINE void draw(std::uint32_t seed) {
    Floats points[kMostCursors / kLanes];
    Ints places[kMostCursors / kLanes];
    FIRTH_UNROLLED for (std::size_t first = 0; first < kMostCursors; first += kLanes) {
      Floats ends[kLanes];
      load_transposed(&sums_[first * kLanes], kLanes, ends);
      FIRTH_UNROLLED for (std::size_t lane = 1; lane < kLanes; ++lane)
        ends[lane] = hn::Add(ends[lane], ends[lane - 1]);
      const Floats point = hn::Mul(uniforms(seed, first), ends[kLanes - 1]);
      Floats start = hn::Zero(kFloats);
      Ints passed = hn::Zero(kInts);
      FIRTH_UNROLLED for (std::size_t lane = 1; lane < kLanes; ++lane) {
        start = hn::IfThenElse(hn::Le(ends[lane - 1], point), ends[lane - 1], start);
        passed = count_passed(passed, ends[lane - 1], point);
      }
      points[first / kLanes] = hn::Sub(point, start);
      places[first / kLanes] = passed;
    }
    const auto gap = static_cast<std::int32_t>(running_width());
    const Ints starts = hn::Mul(hn::Iota(kInts, 0), hn::Set(kInts, gap));
    for (std::int32_t half = gap / 2; half >= std::int32_t{kLanes}; half /= 2) {
      FIRTH_UNROLLED for (std::size_t v = 0; v < kMostCursors / kLanes; ++v) {
        const Floats sums = hn::GatherIndex(kFloats, row(kRows) + v * kLanes * gap + half - kLanes,
                                            hn::Add(starts, places[v]));
        places[v] =
            hn::Add(places[v], hn::IfThenElseZero(hn::RebindMask(kInts, hn::Le(sums, points[v])),
                                                  hn::Set(kInts, half)));
      }
    }
    FIRTH_UNROLLED for (std::size_t v = 0; v < kMostCursors / kLanes; ++v)
      hn::Store(places[v], kInts, &drawn_[v * kLanes]);
  }

  // Puts each cursor's token back into the counts, and takes out its next.
  HWY_NOINLINE void advance_cursors() {
    const RowsOf<WordCount> word_rows = block_.word_rows;
    std::int32_t* const totals = changes_.get();
    const std::size_t topics = topics_;
    for (std::size_t s = count_; s-- > 0;) {
      Cursor& cursor = cursors_[s];
      std::size_t k = static_cast<std::uint32_t>(drawn_[s]);
      if (HWY_UNLIKELY(k >= topics)) k = *cursor.topic;  // By rounding, once in ten million.
      *cursor.topic = static_cast<Topic>(k);
      count(cursor, totals, k, 1);
      if (HWY_LIKELY(++cursor.topic != cursor.end)) {
        cursor.word_row = word_rows[*++cursor.word];
        count(cursor, totals, *cursor.topic, -1);
        continue;
      }
      if (has_sparse_documents()) pack(cursor);
      if (!open_document(cursor)) std::swap(cursor, cursors_[--count_]);
    }
  }

  alignas(kCacheLine) std::array<float, kMostCursors * kLanes> sums_{};
  // A SIMD lane, then a topic.
  alignas(kCacheLine) std::array<std::int32_t, kMostCursors> drawn_{};
  std::array<Cursor, kMostCursors> cursors_{};
  std::size_t count_ = 0;

  GibbsBlock<RowsOf<WordCount>> block_;
  std::size_t topics_;
  float beta_;
  float beta_sum_;
  hwy::AlignedFreeUniquePtr<float[]> rows_;
  // To the totals, since the last check. The cursors' rows follow.
  hwy::AlignedFreeUniquePtr<std::int32_t[]> changes_;
  DocumentPriors of_documents_;
  hwy::AlignedFreeUniquePtr<float[]> alphas_;
  std::size_t next_document_ = 0;
  std::size_t next_token_ = 0;
};

template <std::size_t kVectors = 4, class WordCount>
void run_of_width(const GibbsBlock<RowsOf<WordCount>>& block, const GibbsPriors& priors) {
  if constexpr (kVectors != kAnyWidth) {
    if (divide_up(priors.alpha.size(), kLanes) != kVectors) {
      run_of_width<kVectors - 1>(block, priors);
      return;
    }
  }
  DenseSampler<WordCount, kVectors>(block, priors).run();
}

void run_dense(const GibbsBlock<DenseRows>& block, const GibbsPriors& priors) {
  run_of_width(block, priors);
}

void run_narrow(const GibbsBlock<NarrowRows>& block, const GibbsPriors& priors) {
  run_of_width(block, priors);
}

template <class Count>
std::uint64_t mask_of_nonzero(std::span<const Count> counts) {
  std::uint64_t mask = 0;
  for (std::size_t at = 0; at < counts.size(); at += kLanes) {
    std::uint64_t bits = 0;
    hn::StoreMaskBits(kInts, hn::Ne(load_counts(&counts[at]), hn::Zero(kInts)),
                      reinterpret_cast<std::uint8_t*>(&bits));
    mask |= bits << at;
  }
  return mask;
}

std::uint64_t find_nonzero(std::span<const std::int32_t> counts) { return mask_of_nonzero(counts); }
std::uint64_t find_narrow_nonzero(std::span<const std::uint16_t> counts) {
  return mask_of_nonzero(counts);
}

}  // namespace
}  // namespace firth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace firth {

HWY_EXPORT(run_dense);
HWY_EXPORT(run_narrow);
HWY_EXPORT(find_nonzero);
HWY_EXPORT(find_narrow_nonzero);

std::uint64_t nonzero_mask(std::span<const std::int32_t> counts) {
  return HWY_DYNAMIC_DISPATCH(find_nonzero)(counts);
}

std::uint64_t nonzero_mask(std::span<const std::uint16_t> counts) {
  return HWY_DYNAMIC_DISPATCH(find_narrow_nonzero)(counts);
}

void sample_dense(const GibbsBlock<NarrowRows>& block, const GibbsPriors& priors) {
  HWY_DYNAMIC_DISPATCH(run_narrow)(block, priors);
}

void sample_dense(const GibbsBlock<DenseRows>& block, const GibbsPriors& priors) {
  HWY_DYNAMIC_DISPATCH(run_dense)(block, priors);
}

}  // namespace firth
#endif
