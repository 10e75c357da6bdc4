#include <algorithm>
#include <vector>

#include "base/matrix.h"
#include "kernels/gibbs.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/gibbs_dense.cc"
#include <hwy/foreach_target.h>

#include "kernels/draw-inl.h"

HWY_BEFORE_NAMESPACE();
namespace firth::HWY_NAMESPACE {
namespace {

constexpr std::size_t kTokensAhead = 6;

// One block, as far as it has been sampled.
struct Chain {
  Chain(const GibbsBlock<DenseRows>& work, const GibbsPriors& priors)
      : block(work),
        beta_sum(static_cast<float>(priors.beta_sum)),
        width(round_up(priors.alpha.size(), kLanes)),
        memory(4, priors.alpha.size()),
        alpha(memory[0].data()),
        scales(memory[1].data()),
        coefficients(memory[2].data()),
        running_sums(memory[3].data()) {
    for (std::size_t k = 0; k < priors.alpha.size(); ++k) {
      alpha[k] = static_cast<float>(priors.alpha[k]);
      scales[k] = 1 / (static_cast<float>(block.totals[k]) + beta_sum);
    }
  }

  // The tokens left in the current document, after moving to the next if there were none.
  std::size_t ready() {
    if (token < document_end || next_document == block.documents.size() ||
        block.abandon.stop_requested())
      return document_end - token;
    document = block.document_rows[block.documents[next_document]];
    document_end += block.lengths[next_document++];
    for (std::size_t at = 0; at < width; at += kLanes) {
      const Floats counts = hn::ConvertTo(kFloats, hn::Load(kCounts, document + at));
      store(hn::Mul(hn::Add(counts, load(alpha + at)), load(scales + at)), coefficients + at);
    }
    return document_end - token;
  }

  HWY_INLINE void move(std::size_t k, std::int32_t change) const {
    const float scale = 1 / (static_cast<float>(block.totals[k] += change) + beta_sum);
    coefficients[k] = (static_cast<float>(document[k] += change) + alpha[k]) * scale;
    scales[k] = scale;
  }

  GibbsBlock<DenseRows> block;
  float beta_sum;
  std::size_t width;
  Matrix<float> memory;
  float* alpha;
  float* scales;        // 1 / (n_k + V * beta)
  float* coefficients;  // (n_dk + alpha_k) * scale
  float* running_sums;
  std::int32_t* document = nullptr;
  std::size_t token = 0;
  std::size_t document_end = 0;
  std::size_t next_document = 0;
};

// Samples the next `tokens` of each chain, all within their current documents. Each phase serves
// all the chains before the next begins, so that they wait for their results together.
template <std::size_t kChains>
HWY_NOINLINE void advance(Chain* chains, std::size_t tokens, const GibbsPriors& priors) {
  const Floats beta = splat(static_cast<float>(priors.beta));
  const std::size_t topics = priors.alpha.size();
  const std::size_t width = chains[0].width;
  for (; tokens > 0; --tokens) {
    std::int32_t* word[kChains];
    const std::int32_t* upcoming[kChains];
    const float* coefficients[kChains];
    float* running_sums[kChains];
    Floats sums[kChains];
    FIRTH_UNROLLED for (std::size_t c = 0; c < kChains; ++c) {
      const Chain& chain = chains[c];
      const auto& block = chain.block;
      word[c] = block.word_rows[block.words[chain.token]];
      upcoming[c] =
          block
              .word_rows[block.words[std::min(chain.token + kTokensAhead, block.words.size() - 1)]];
      const std::size_t k = block.topics[chain.token];
      --word[c][k];
      chain.move(k, -1);
      coefficients[c] = chain.coefficients;
      running_sums[c] = chain.running_sums;
      sums[c] = hn::Zero(kFloats);
    }
    for (std::size_t at = 0; at < width; at += kLanes) {
      FIRTH_UNROLLED for (std::size_t c = 0; c < kChains; ++c) {
        __builtin_prefetch(upcoming[c] + at);
        const Floats counts = hn::ConvertTo(kFloats, hn::Load(kCounts, word[c] + at));
        sums[c] = hn::MulAdd(hn::Add(counts, beta), load(coefficients[c] + at), sums[c]);
        store(sums[c], running_sums[c] + at);
      }
    }
    Floats limits[kChains];
    Counts passed[kChains];
    FIRTH_UNROLLED for (std::size_t c = 0; c < kChains; ++c) {
      limits[c] = limits_of(sums[c], chains[c].block.random.uniform());
      passed[c] = hn::Zero(kCounts);
    }
    for (std::size_t at = 0; at < width; at += kLanes) {
      FIRTH_UNROLLED for (std::size_t c = 0; c < kChains; ++c)
        passed[c] = count_passed(passed[c], load(running_sums[c] + at), limits[c]);
    }
    FIRTH_UNROLLED for (std::size_t c = 0; c < kChains; ++c) {
      Chain& chain = chains[c];
      Topic& topic = chain.block.topics[chain.token++];
      std::size_t drawn = drawn_position(passed[c], width / kLanes);
      if (HWY_UNLIKELY(drawn >= topics)) drawn = topic;
      topic = static_cast<Topic>(drawn);
      chain.move(drawn, 1);
      ++word[c][drawn];
    }
  }
}

void run_dense(std::span<const GibbsBlock<DenseRows>> blocks, const GibbsPriors& priors) {
  std::vector<Chain> chains;
  chains.reserve(blocks.size());
  for (const auto& block : blocks) chains.emplace_back(block, priors);
  if (chains.size() == kDenseBlocksAtOnce) {
    while (const std::size_t tokens = std::min(chains[0].ready(), chains[1].ready())) {
      advance<kDenseBlocksAtOnce>(chains.data(), tokens, priors);
    }
  }
  for (Chain& chain : chains) {
    while (const std::size_t tokens = chain.ready()) advance<1>(&chain, tokens, priors);
  }
}

std::uint64_t find_nonzero(std::span<const std::int32_t> counts) {
  std::uint64_t mask = 0;
  for (std::size_t at = 0; at < counts.size(); at += kLanes) {
    std::uint64_t bits = 0;
    hn::StoreMaskBits(kCounts, hn::Ne(hn::Load(kCounts, &counts[at]), hn::Zero(kCounts)),
                      reinterpret_cast<std::uint8_t*>(&bits));
    mask |= bits << at;
  }
  return mask;
}

}  // namespace
}  // namespace firth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace firth {

HWY_EXPORT(run_dense);
HWY_EXPORT(find_nonzero);

std::uint64_t nonzero_mask(std::span<const std::int32_t> counts) {
  return HWY_DYNAMIC_DISPATCH(find_nonzero)(counts);
}

void sample_dense(std::span<const GibbsBlock<DenseRows>> blocks, const GibbsPriors& priors) {
  HWY_DYNAMIC_DISPATCH(run_dense)(blocks, priors);
}

}  // namespace firth
#endif
