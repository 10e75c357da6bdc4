// The tokens of a rank's documents, arranged so that workers need no locks (Yan, Xu and Qi, 2009).
//
// Documents are partitioned into shards, and words into as many slices. A block holds the tokens of
// one shard and one slice, so the blocks along any diagonal of the grid share no document and no
// word. A shard is made of pieces, which are runs of whole documents, so that threads can fill and
// read the grid side by side. On a cluster a sweep has several phases, each with a grid of its own
// over some of the words.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/thread_pool.h"
#include "topics/chain.h"

namespace firth {

// Pieces or words, in parts of about equal numbers of tokens. Each part's rows lie together in
// the count tables, so that no two workers write to neighbouring memory.
struct Partition {
  explicit Partition(std::vector<std::uint64_t> item_tokens)
      : tokens(std::move(item_tokens)), part(tokens.size()), row(tokens.size()) {}

  // Assigns some items, given in sorted order, to parts from `first_part` on and rows from 0.
  void assign(std::span<const Id> items, std::size_t first_part, std::size_t parts);
  void assign_all(std::size_t parts);

  std::vector<std::uint64_t> tokens;
  std::vector<std::uint16_t> part;
  std::vector<Id> row;
};

// The phase of a sweep in which each word is sampled. With no list, there is one phase.
struct Phases {
  std::size_t count = 1;
  std::vector<std::uint16_t> of_word;
};

class Grid {
 public:
  struct Block {
    std::vector<Id> words;  // As rows.
    std::vector<Topic> topics;
    std::vector<Id> documents;
    std::vector<std::uint32_t> lengths;
  };

  // The text must outlive the grid.
  Grid(const EncodedText& text, std::size_t vocabulary, std::size_t shards, const Phases& phases,
       ThreadPool& threads);

  std::size_t phases() const { return words_of_phase_.size(); }
  const std::vector<std::uint64_t>& document_lengths() const { return lengths_; }
  const Partition& words() const { return words_; }
  // With a list of phases, only the words that the rank's documents have.
  const std::vector<Id>& words_of_phase(std::size_t phase) const { return words_of_phase_[phase]; }
  Block& block(std::size_t phase, std::size_t shard, std::size_t slice) {
    return blocks_[shard * columns() + phase * shards_ + slice];
  }

  // Pieces are in the input's order. Threads may work on different ones at the same time.
  std::size_t pieces() const { return pieces_.size(); }
  void assign_topics(std::size_t piece, const AssignTopics& assign);
  std::vector<Topic> topics_of(std::size_t piece) const;

 private:
  struct Piece {
    Range documents;
    Range ids;  // Its positions in the text.
    std::size_t shard = 0;
    std::vector<std::size_t> starts;  // Where its tokens begin in each block of its shard.

    std::uint64_t tokens() const { return ids.size() - documents.size(); }
  };

  // A shard's blocks: one for each slice of each phase.
  std::size_t columns() const { return phases() * shards_; }

  // Calls `visit(document, words)` for each document of a piece.
  template <class Visit>
  void read(const Piece& piece, Visit visit) const;
  // A pointer to the topic of the piece's first token in each column.
  template <class Self>
  static auto first_topics(Self& grid, const Piece& piece);

  void cut_pieces();
  void count_words(ThreadPool& threads);
  void fill_shard(std::size_t shard);

  const EncodedText& text_;
  std::size_t shards_;
  std::vector<std::uint64_t> lengths_;
  std::vector<Piece> pieces_;
  Partition words_;
  std::vector<std::vector<Id>> words_of_phase_;
  std::vector<Block> blocks_;
};

}  // namespace firth
