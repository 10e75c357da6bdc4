// Turns one chunk of text into ids that are numbered within the chunk.
//
// Text is first split at white space into fields, and each field's tokens are cached. Most fields
// repeat, so the Unicode rules cost little in any script that uses spaces.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/key_table.h"
#include "firth/options.h"
#include "formats/chunk.h"
#include "io/encoded_text.h"
#include "text/word_breaker.h"

namespace firth {

class ChunkEncoder {
 public:
  // With `marks_encoded`, the tokens of addresses and encoded data start with `kEncodedMark`.
  ChunkEncoder(Tokenizer tokenizer, std::int64_t version, bool marks_encoded = false)
      : tokenizer_(tokenizer), breaker_(version), marks_encoded_(marks_encoded) {}

  void encode(std::string_view text);
  // Keeps only the first `count` tokens, which must not be more than there are, and ends the
  // record.
  void truncate(std::uint64_t count);

  const KeyTable& keys() const { return keys_; }  // In order of first appearance.
  std::vector<Id>& ids() { return ids_; }         // With `kEndOfRecord` after each line.
  const std::vector<std::uint32_t>& counts() const { return counts_; }
  std::uint64_t records() const { return records_; }
  std::uint64_t tokens() const { return ids_.size() - records_; }
  // For each field that is not UTF-8, the line within the chunk, from 0.
  const std::vector<std::uint32_t>& undecodable() const { return undecodable_; }

 private:
  struct Expansion {
    std::uint32_t first;  // In `tokens_`; or, if there is just one token, its id.
    std::uint32_t count : 31;
    std::uint32_t valid : 1;
  };
  struct Recent {
    std::uint64_t head;
    std::uint64_t tail;
    Expansion expansion;
  };
  // Moves `at` past the field that starts there.
  Expansion next_field(const char*& at, const char* end);
  Expansion look_up(std::string_view field);
  Expansion expand(std::string_view field, bool valid);
  void count();

  Tokenizer tokenizer_;
  WordBreaker breaker_;
  bool marks_encoded_;
  std::vector<Recent> recent_;  // A direct-mapped cache of short fields.
  KeyTable non_ascii_;          // All fields that are not ASCII, which are slow to break again.
  std::vector<Expansion> non_ascii_expansions_;
  std::vector<Id> tokens_;
  KeyTable keys_;
  std::vector<Id> ids_;
  std::vector<std::uint32_t> counts_;
  std::vector<std::uint32_t> undecodable_;
  std::uint32_t records_ = 0;
};

}  // namespace firth
