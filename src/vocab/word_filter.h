// Chooses a model's vocabulary from the words of a text, and accounts for every token left out.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "firth/monitor.h"
#include "firth/options.h"
#include "text/token_shape.h"
#include "vocab/cleaning.h"
#include "vocab/phrases.h"
#include "vocab/stems.h"

namespace firth {

struct Selection {
  Vocabulary vocabulary;                   // Most frequent first; ties in order of arrival.
  std::vector<std::uint64_t> frequencies;  // The counts without those inherited from --init.
  std::vector<Id> new_ids;                 // For each word of the text; or `kDropped`.
  std::map<std::string, std::uint64_t> dropped;
};

// What the filter must know of the text as a whole.
struct Spread {
  std::vector<std::uint64_t> of_word;  // The records that have each word, if a rule asks.
  std::uint64_t records = 0;           // That have any word.
  CleaningRules cleaning;

  void count_records(const EncodedText& text, std::size_t words);
};

class WordFilter {
 public:
  // Reads the files that the options name, so that a bad one is found before the text is read.
  // Every word of `inherited`, the vocabulary of a model that is trained further, is kept.
  WordFilter(const TextOptions& options, Vocabulary inherited, const Monitor& monitor);

  // Also drops words found in more than `share` of the records that have words, if there are at
  // least `least_records` of those.
  void limit_record_share(double share, std::uint64_t least_records) {
    max_share_ = share;
    least_records_ = least_records;
  }

  // The phrases of a model that is trained further. No others are then looked for.
  Phrases inherited_phrases;
  // For word vectors: a word that phrases would swallow is left apart often enough to be trained.
  bool keeps_phrase_parts = false;

  std::uint64_t min_count() const { return min_count_; }
  bool may_join(std::string_view word) const {
    return !word.empty() && !stop_words_.find(word) && misshapen(word) == nullptr;
  }
  const KeyTable& stop_words() const { return stop_words_; }
  // For --stemmer. The words of --init and of --vocab stand for their stems.
  Stems stems(const std::string& language) const;
  bool is_listed(std::string_view word) const { return !given_ || given_->keys.find(word); }

  // --max-vocab, if it is set and a word's count alone decides whether it is kept.
  std::optional<std::size_t> limit_by_count() const {
    if (max_vocab_ == kMaxKeys || given_ || needs_spread()) return std::nullopt;
    return max_vocab_;
  }

  bool needs_spread() const { return max_share_ < 1 || min_docs_ > 1; }

  // Throws if no token is left, and names the settings that removed them. `dropped` counts the
  // tokens of words that were taken out of `text` beforehand.
  Selection select(const Vocabulary& text, const Spread& spread = {},
                   std::map<std::string, std::uint64_t> dropped = {}) const;

  // For some of a text's words, with their whole counts: why `select` is sure to drop each,
  // whatever the others are; or null.
  std::vector<const char*> reasons_to_drop(const Vocabulary& some, const Spread& spread) const;

  // Visits what the constructor reads from files, so that one rank can send its filter to the
  // others.
  template <class Visit>
  void visit_rules(const Visit& visit) {
    visit(min_count_);
    visit(max_vocab_);
    visit(inherited_);
    visit(given_);
    visit(stop_words_);
  }

 private:
  // Why each candidate is left out, or null. They are the text's words, or those of --vocab.
  std::vector<const char*> drop_reasons(const Vocabulary& text, const Spread& spread) const;
  const char* misshapen(std::string_view word) const;
  const char* misplaced(const Vocabulary& text, Id id, const Spread& spread) const;

  std::uint64_t min_count_;
  std::size_t max_vocab_;
  Vocabulary inherited_;
  std::optional<Vocabulary> given_;
  KeyTable stop_words_;
  std::uint64_t min_docs_;
  std::size_t min_length_;
  std::optional<TokenPattern> pattern_;
  bool has_phrases_;
  double max_share_ = 1;
  std::uint64_t least_records_ = 0;
};

}  // namespace firth
