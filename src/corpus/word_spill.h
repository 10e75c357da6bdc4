// Exact counts in bounded memory, for a text with far more distinct words than --max-vocab keeps.
// Once the table of words is full, each token of a new word goes to a scratch file. Afterwards
// those tokens are partitioned by hash and counted one partition at a time, and only the words that
// could still be kept join the table.
#pragma once

#include "formats/scan.h"
#include "io/file.h"
#include "vocab/word_filter.h"

namespace firth {

class WordSpill {
 public:
  // The filter must have a `limit_by_count`, and must outlive this.
  WordSpill(const WordFilter& filter, Path scratch);

  bool is_full(const Vocabulary& words) const { return words.size() >= capacity_; }
  // In the text's order. The token's id in the file of ids must be `kDropped`.
  void add(std::string_view token);

  // Adds the words that could be kept to `scan.words`, and counts the others' tokens in
  // `scan.account.dropped`. In `ids`, unless null, the former get their ids and the latter go.
  void merge_into(Scan& scan, const File* ids);

 private:
  // Strings in blocks of the scratch file, to be read in the order of writing.
  struct Queue {
    std::string buffer;
    std::vector<Range> blocks;
  };
  // Words, and the position among the spilled tokens at which each first occurs.
  struct Counted {
    Vocabulary words;
    std::vector<std::uint64_t> firsts;
  };
  class QueueReader;

  void push(Queue& queue, std::string_view bytes, std::size_t block_bytes);
  Counted count(const Queue& partition) const;
  // Returns the words that could be kept, in order of first occurrence.
  Counted prune(const Counted& counted, Account& account) const;

  const WordFilter& filter_;
  Path scratch_;
  std::size_t capacity_;
  std::optional<File> file_;
  std::uint64_t file_bytes_ = 0;
  Queue tokens_;
  std::uint64_t count_ = 0;
};

}  // namespace firth
