// Documents as a GPU samples them: in chunks that fit its memory, each with its tokens grouped by
// word.
#pragma once

#include <span>
#include <vector>

#include "base/range.h"
#include "gpu/jobs.h"
#include "io/encoded_text.h"
#include "kernels/gibbs.h"

namespace firth {

// Whole documents. The arrays are those of a `gpu::GibbsJob`.
struct WordRuns {
  std::uint64_t origin = 0;  // The tokens before it.
  std::vector<gpu::GibbsJob::Document> documents;
  std::vector<gpu::GibbsJob::Token> tokens;
  std::vector<gpu::GibbsJob::Run> runs;  // Shuffled, so that warps seldom share a word.
  std::vector<std::int32_t> document_counts;
  std::vector<Topic> assignments;

  // On a device, where the arrays lie end to end in this order.
  std::size_t bytes() const;
};

// Chunks of at most `bytes`, but for a document that is larger on its own. Their assignments and
// counts are zeros.
std::vector<WordRuns> make_word_runs(const EncodedText& text,
                                     std::span<const std::uint64_t> lengths, std::size_t vocabulary,
                                     std::size_t topics, std::size_t bytes);

// The most bytes that these documents can take as one chunk.
std::size_t most_chunk_bytes(std::uint64_t documents, std::uint64_t tokens, std::size_t vocabulary);

}  // namespace firth
