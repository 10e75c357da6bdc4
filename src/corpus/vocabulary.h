// Keys with their counts, and word2vec's "word count" files.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/key_table.h"
#include "firth/monitor.h"
#include "firth/options.h"

namespace firth {

struct Vocabulary {
  KeyTable keys;
  std::vector<std::uint64_t> counts;

  std::size_t size() const { return counts.size(); }
  // Adds to the key's count, and adds the key if it is new.
  Id add(std::string_view key, std::uint64_t count);
};

// Words are spelled as the tokeniser would spell them, and the counts of repeats are added.
Vocabulary read_vocabulary_file(const Path& path, Tokenizer tokenizer, const Monitor& monitor);
void write_vocabulary_file(const Vocabulary& vocabulary, const Path& path);

}  // namespace firth
