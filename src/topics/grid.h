// The tokens of a rank's documents, arranged so that workers need no locks (Yan, Xu and Qi, 2009).
//
// Documents are dealt into shards, and words into as many slices. A block holds the tokens of one
// shard and one slice, so the blocks along any diagonal of the grid share no document and no word.
// On a cluster a sweep has several turns, each with a grid of its own over some of the words.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "io/encoded_text.h"
#include "kernels/gibbs.h"

namespace firth {

// Documents or words, dealt into even parts. Each part's rows lie together in the count tables, so
// that no two workers write to neighbouring memory.
struct Deal {
  explicit Deal(std::vector<std::uint64_t> item_tokens)
      : tokens(std::move(item_tokens)), part(tokens.size()), row(tokens.size()) {}

  // Deals some items, in rising order, into parts from `first_part` on and rows from 0.
  void assign(std::span<const Id> items, std::size_t first_part, std::size_t parts);
  void assign_all(std::size_t parts);

  std::vector<std::uint64_t> tokens;
  std::vector<std::uint16_t> part;
  std::vector<Id> row;
};

// Which turn of a sweep each word is sampled in. With no list, there is one turn.
struct Turns {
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
  Grid(const EncodedText& text, std::size_t vocabulary, std::size_t shards, const Turns& turns);

  std::size_t turns() const { return words_of_turn_.size(); }
  const Deal& documents() const { return documents_; }
  const Deal& words() const { return words_; }
  // With a list of turns, only the words that the rank's documents have.
  const std::vector<Id>& words_of_turn(std::size_t turn) const { return words_of_turn_[turn]; }
  Block& block(std::size_t turn, std::size_t shard, std::size_t slice) {
    return blocks_[(shard * turns() + turn) * shards_ + slice];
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
    return documents_.part[document] * turns() * shards_ + words_.part[word];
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
  Deal documents_;
  Deal words_;
  std::vector<std::vector<Id>> words_of_turn_;
  std::vector<Block> blocks_;
};

}  // namespace firth
