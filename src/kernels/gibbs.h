// Collapsed Gibbs sampling for LDA (Griffiths and Steyvers, 2004). Each token in turn is taken out
// of the counts, and put back with topic k in proportion to
//
//     (n_dk + alpha_k) * (n_wk + beta) / (n_k + V * beta)
//
// Both samplers draw from exactly that. They cache all of it but the word's factor, as a topic's
// coefficient. A block's rows and totals are its own while it runs, so nothing races.
#pragma once

#include <cstdint>
#include <span>
#include <stop_token>

#include "base/random.h"
#include "base/sparse_rows.h"

namespace firth {

using Topic = std::uint16_t;

// Dirichlet-multinomial regression (Mimno and McCallum, 2008): a document's alpha is the
// exponential of the first row of coefficients plus, for each covariate, another row times a value.
// Documents with the same covariates share a profile. No alpha is stored, since it is made in about
// the time of one draw.
struct DocumentPriors {
  const float* coefficients = nullptr;  // Rows of `padded<float>(topics)` on cache lines.
  std::size_t covariates = 0;
  std::span<const std::uint32_t> rows;        // For each profile, and within it for each covariate.
  std::span<const float> values;              // Likewise.
  std::span<const std::uint32_t> profile_of;  // For each document.
};

// Keeps alpha between a millionth and a million.
inline constexpr float kMostLogPrior = 13.8F;

// `alpha` starts on a cache line, and has room for its padding.
void fill_prior(const DocumentPriors& priors, std::size_t profile, std::span<float> alpha);

struct GibbsPriors {
  std::span<const double> alpha;
  double beta;
  double beta_sum;  // V * beta.
  // If they have covariates, they replace `alpha`.
  DocumentPriors of_documents;
};

// Rows of `padded<Count>(topics)` counts on cache lines.
template <class Count>
struct RowsOf {
  Count* base = nullptr;
  std::size_t stride = 0;

  Count* operator[](std::size_t slot) const { return base + slot * stride; }
};
using DenseRows = RowsOf<std::int32_t>;
// Half the cache lines to wait for. Only for rows whose sum fits a count.
using NarrowRows = RowsOf<std::uint16_t>;

// A bit for each count that is not zero. They start on a cache line, and their padding is zeros.
inline constexpr std::size_t kMaskedCounts = 64;
std::uint64_t nonzero_mask(std::span<const std::int32_t> counts);
std::uint64_t nonzero_mask(std::span<const std::uint16_t> counts);

// One of the two is set. The dense sampler takes either, and draws the same from both. Sparse rows
// of documents need no padding.
struct DocumentCounts {
  DenseRows dense;
  SparseRows sparse;
};

template <class CountRows>
struct GibbsBlock {
  CountRows word_rows;
  DocumentCounts document_rows;
  std::span<const std::uint32_t> words;      // A slot for each token.
  std::span<Topic> topics;                   // For each token.
  std::span<const std::uint32_t> documents;  // A slot for each stretch of tokens,
  std::span<const std::uint32_t> lengths;    // and how many tokens it has, at least one.
  std::span<std::int64_t> totals;            // n_k.
  Random random;
  std::stop_token abandon;  // Leaves the rest of the documents as they are.
};

// Time per token grows with the topics. In a block of 512 tokens or more, up to 16 tokens of
// different documents are out of the counts at once. Both kinds of rows give the same draws.
void sample_dense(const GibbsBlock<DenseRows>& block, const GibbsPriors& priors);
void sample_dense(const GibbsBlock<NarrowRows>& block, const GibbsPriors& priors);

// Time per token grows with the topics that its word is in (Yao, Mimno and McCallum, 2009).
void sample_sparse(const GibbsBlock<SparseRows>& block, const GibbsPriors& priors);

}  // namespace firth
