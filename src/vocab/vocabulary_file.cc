#include "vocab/vocabulary_file.h"

#include "base/fail.h"
#include "base/parse.h"
#include "formats/entries.h"
#include "formats/table_writer.h"
#include "text/word_breaker.h"

namespace firth {

Vocabulary read_vocabulary_file(const Path& path, Tokenizer tokenizer, const Monitor& monitor,
                                std::int64_t tokenizer_version) {
  Vocabulary vocabulary;
  const auto take = [&](const Fields& fields) {
    const auto count = fields.size() == 2 ? parse_integer(fields[1]) : std::nullopt;
    if (!count || *count < 0) return false;
    vocabulary.add(
        tokenizer == Tokenizer::kWords ? normalized_word(fields[0], tokenizer_version) : fields[0],
        *count);
    return true;
  };
  read_entries(path, "a word and its count", monitor, take, tokenizer == Tokenizer::kWhitespace);
  return vocabulary;
}

void write_vocabulary_file(const Vocabulary& vocabulary, const Path& path) {
  Output output(path, Compression::kByName);
  if (type_by_name(path) == "parquet") {
    TableWriter table(output, {{"word"}, {"count", TableWriter::Type::kInteger}});
    for (std::size_t id = 0; id < vocabulary.size(); ++id) {
      table.add_text(vocabulary.keys[id]);
      table.add_integer(static_cast<std::int64_t>(vocabulary.counts[id]));
    }
    table.finish();
  } else {
    for (std::size_t id = 0; id < vocabulary.size(); ++id)
      output.write(fmt::format("{} {}\n", vocabulary.keys[id], vocabulary.counts[id]));
  }
  output.commit();
}

}  // namespace firth
