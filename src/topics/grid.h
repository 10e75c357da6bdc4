// The tokens of a rank's documents, arranged so that workers need no locks (Yan, Xu and Qi, 2009).
//
// Documents are partitioned into shards, and words into as many slices. A block holds the tokens of
// one shard and one slice, so the blocks along any diagonal of the grid share no document and no
// word. On a cluster a sweep has several phases, each with a grid of its own over some of the
// words.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "io/encoded_text.h"
#include "kernels/gibbs.h"

namespace firth {

// Documents or words, in parts of about equal numbers of tokens. Each part's rows lie together in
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
    std::vector<Id> words;  // As rows, like the documents.
    std::vector<Topic> topics;
    std::vector<Id> documents;
    std::vector<std::uint32_t> lengths;
  };

  // The text must outlive the grid.
  Grid(const EncodedText& text, std::size_t vocabulary, std::size_t shards, const Phases& phases);

  std::size_t phases() const { return words_of_phase_.size(); }
  const Partition& documents() const { return documents_; }
  const Partition& words() const { return words_; }
  // With a list of phases, only the words that the rank's documents have.
  const std::vector<Id>& words_of_phase(std::size_t phase) const { return words_of_phase_[phase]; }
  Block& block(std::size_t phase, std::size_t shard, std::size_t slice) {
    return blocks_[(shard * phases() + phase) * shards_ + slice];
  }

  // Calls `visit(document, word, topic)` for each token, in the input's order.
  template <class Visit>
  void for_each_token(Visit visit) {
    replay(*this, visit);
  }
  template <class Visit>
  void for_each_token(Visit visit) const {
    replay(*this, visit);
  }

 private:
  std::size_t block_of(std::size_t document, Id word) const {
    return documents_.part[document] * phases() * shards_ + words_.part[word];
  }

  template <class Self, class Visit>
  static void replay(Self& grid, Visit& visit) {
    std::vector<std::size_t> seen(grid.blocks_.size());
    grid.text_.for_each_token([&](std::size_t document, Id word) {
      const std::size_t block = grid.block_of(document, word);
      visit(document, word, grid.blocks_[block].topics[seen[block]++]);
    });
  }

  const EncodedText& text_;
  std::size_t shards_;
  Partition documents_;
  Partition words_;
  std::vector<std::vector<Id>> words_of_phase_;
  std::vector<Block> blocks_;
};

}  // namespace firth
