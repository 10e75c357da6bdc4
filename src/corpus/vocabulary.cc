#include "corpus/vocabulary.h"

#include "base/fail.h"
#include "base/parse.h"
#include "io/entries.h"
#include "io/output.h"
#include "text/word_breaker.h"

namespace firth {

Id Vocabulary::add(std::string_view key, std::uint64_t count) {
  const Id id = keys.add(key);
  counts.resize(keys.size());
  if (__builtin_add_overflow(counts[id], count, &counts[id])) {
    fail<DataError>("the count of {} does not fit in 64 bits", excerpt(key));
  }
  return id;
}

Vocabulary read_vocabulary_file(const Path& path, Tokenizer tokenizer, const Monitor& monitor) {
  Vocabulary vocabulary;
  const auto take = [&](const Fields& fields) {
    const auto count = fields.size() == 2 ? parse_integer(fields[1]) : std::nullopt;
    if (!count || *count < 0) return false;
    vocabulary.add(tokenizer == Tokenizer::kWords ? fold(fields[0]) : fields[0], *count);
    return true;
  };
  read_entries(path, "a word and its count", monitor, take, tokenizer == Tokenizer::kWhitespace);
  return vocabulary;
}

void write_vocabulary_file(const Vocabulary& vocabulary, const Path& path) {
  Output output(path, Packing::kByName);
  for (std::size_t id = 0; id < vocabulary.size(); ++id) {
    output.write(fmt::format("{} {}\n", vocabulary.keys[id], vocabulary.counts[id]));
  }
  output.commit();
}

}  // namespace firth
