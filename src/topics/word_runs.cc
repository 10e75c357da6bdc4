#include "topics/word_runs.h"

#include <utility>

#include "base/fail.h"
#include "base/matrix.h"

namespace firth {
namespace {

using gpu::GibbsJob;

constexpr std::uint64_t kMostChunkTokens = (std::uint64_t{1} << 31) - 1;

std::vector<WordRuns> cut_chunks(std::span<const std::uint64_t> lengths, std::size_t vocabulary,
                                 std::size_t topics, std::size_t bytes) {
  std::vector<WordRuns> chunks(1);
  std::uint32_t tokens = 0;
  std::uint32_t rows = 0;
  const auto close = [&] {
    chunks.back().assignments.resize(std::exchange(tokens, 0));
    chunks.back().document_counts.resize(std::exchange(rows, 0) * topics);
    return chunks.back().origin + chunks.back().assignments.size();
  };
  for (const std::uint64_t length : lengths) {
    if (length > kMostChunkTokens)
      fail<DataError>("on a GPU a document has at most {} tokens", kMostChunkTokens);
    const std::size_t documents = chunks.back().documents.size();
    if (documents > 0 && (tokens + length > kMostChunkTokens ||
                          most_chunk_bytes(documents + 1, tokens + length, vocabulary) > bytes))
      chunks.push_back({.origin = close()});
    chunks.back().documents.push_back({tokens, static_cast<std::uint32_t>(length),
                                       length > topics ? rows++ : GibbsJob::kNoCounts});
    tokens += length;
  }
  close();
  return chunks;
}

// A counting sort. `words` are the chunk's, by position.
void group_by_word(WordRuns& chunk, std::span<const Id> words, std::size_t vocabulary) {
  std::vector<std::uint32_t> next(vocabulary);
  for (const Id word : words) ++next[word];
  std::uint32_t first = 0;
  for (Id word = 0; word < vocabulary; ++word) {
    const std::uint32_t last = first + next[word];
    for (next[word] = first; first < last; first += chunk.runs.back().length)
      chunk.runs.push_back({word, first, std::min(gpu::kPiece, last - first)});
  }
  Random(0, Stream::kBlockOrder).shuffle(chunk.runs);
  chunk.tokens.resize(words.size());
  for (std::uint32_t document = 0, at = 0; document < chunk.documents.size(); ++document) {
    for (const std::uint32_t end = at + chunk.documents[document].length; at < end; ++at)
      chunk.tokens[next[words[at]]++] = {at, document};
  }
}

}  // namespace

std::size_t WordRuns::bytes() const {
  const auto of = [](const auto&... arrays) { return (std::span(arrays).size_bytes() + ...); };
  return of(documents, tokens, runs, document_counts, assignments);
}

// A document has counts only if it has more tokens than those.
std::size_t most_chunk_bytes(std::uint64_t documents, std::uint64_t tokens,
                             std::size_t vocabulary) {
  return documents * sizeof(GibbsJob::Document) +
         tokens * (sizeof(GibbsJob::Token) + sizeof(std::int32_t) + sizeof(Topic)) +
         (tokens / gpu::kPiece + std::min(tokens, vocabulary)) * sizeof(GibbsJob::Run);
}

std::vector<WordRuns> make_word_runs(const EncodedText& text,
                                     std::span<const std::uint64_t> lengths, std::size_t vocabulary,
                                     std::size_t topics, std::size_t bytes) {
  std::vector<WordRuns> chunks = cut_chunks(lengths, vocabulary, topics, bytes);
  std::vector<Id> words;
  std::uint64_t position = 0;
  for (WordRuns& chunk : chunks) {
    const std::uint64_t end = position + chunk.assignments.size() + chunk.documents.size();
    text.read(std::exchange(position, end), end, words);
    std::erase(words, kEndOfRecord);
    group_by_word(chunk, words, vocabulary);
  }
  return chunks;
}

}  // namespace firth
