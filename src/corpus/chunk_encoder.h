// Turns one chunk of text into ids that are numbered within the chunk.
//
// Text is first cut at white space, and what each stretch breaks into is remembered. Most stretches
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
  explicit ChunkEncoder(Tokenizer tokenizer) : tokenizer_(tokenizer) {}

  void encode(std::string_view text);
  // Keeps only the first `count` tokens, which must not be more than there are, and ends the
  // record.
  void truncate(std::uint64_t count);

  const KeyTable& keys() const { return keys_; }  // In order of first appearance.
  std::vector<Id>& ids() { return ids_; }         // With `kEndOfRecord` after each line.
  const std::vector<std::uint32_t>& counts() const { return counts_; }
  std::uint64_t records() const { return records_; }
  std::uint64_t tokens() const { return ids_.size() - records_; }
  // For each stretch that is not UTF-8, the line within the chunk, from 0.
  const std::vector<std::uint32_t>& undecodable() const { return undecodable_; }

 private:
  struct Expansion {
    std::uint32_t first;  // In `pieces_`; or, if there is just one piece, its id.
    std::uint32_t count : 31;
    std::uint32_t valid : 1;
  };
  struct Recent {
    std::uint64_t head;
    std::uint64_t tail;
    Expansion expansion;
  };
  // Moves `at` past the stretch that starts there.
  Expansion next_stretch(const char*& at, const char* end);
  Expansion look_up(std::string_view stretch);
  Expansion expand(std::string_view stretch, bool valid);
  void count();

  Tokenizer tokenizer_;
  WordBreaker breaker_;
  std::vector<Recent> recent_;  // Short stretches; each takes the place of the last with its hash.
  KeyTable foreign_;            // All stretches that are not ASCII, which are slow to break again.
  std::vector<Expansion> foreign_expansions_;
  std::vector<Id> pieces_;
  KeyTable keys_;
  std::vector<Id> ids_;
  std::vector<std::uint32_t> counts_;
  std::vector<std::uint32_t> undecodable_;
  std::uint32_t records_ = 0;
};

}  // namespace firth
