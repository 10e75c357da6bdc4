// Documents in memory, as the ids of a vocabulary that is already fixed.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "firth/account.h"
#include "firth/monitor.h"
#include "firth/options.h"
#include "formats/record_ids.h"
#include "vocab/phrases.h"
#include "vocab/stems.h"

namespace firth {

// A view. Document i is `words[offsets[i]]` up to `words[offsets[i + 1]]`.
struct Documents {
  std::span<const std::uint64_t> offsets;
  std::span<const Id> words;

  std::size_t size() const { return offsets.size() - 1; }
  std::span<const Id> operator[](std::size_t i) const {
    return words.subspan(offsets[i], offsets[i + 1] - offsets[i]);
  }
};

// How a model turns text into its words.
struct Lexicon {
  Tokenizer tokenizer;
  const Phrases& phrases;
  std::function<std::optional<Id>(std::string_view)> find;
  std::int64_t tokenizer_version = 1;
  std::string stop_words;        // As training was given them.
  bool ignores_labels = false;   // Tokens such as `__label__sport` are no part of a text.
  const Stems* stems = nullptr;  // With --stemmer. Words are respelled before phrases are joined.
  bool drops_encoded = false;    // As --clean did in training.
};

struct NewDocuments {
  std::vector<std::uint64_t> offsets = {0};
  std::vector<Id> words;
  RecordIds ids;
  Account account;  // Words that the lexicon lacks are dropped as "unknown", or as "stop_words".

  Documents view() const { return {offsets, words}; }
};

NewDocuments read_documents(std::span<const Path> inputs, const InputOptions& options,
                            const Lexicon& lexicon, std::size_t threads, const Path& scratch,
                            const Monitor& monitor);

// The known words of one text, whatever its line breaks.
std::vector<Id> encode_document(std::string_view text, const Lexicon& lexicon);

}  // namespace firth
