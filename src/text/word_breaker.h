// The `words` tokeniser: Unicode word breaks (UAX #29), with each word then normalised. Words and
// numbers are kept, and punctuation and symbols are not.
//
// Two rules are Firth's own. A curly apostrophe is a straight one. ':' and '@' always separate
// words, because ICU's releases disagree about them and a model must not depend on the release.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace firth {

// A model reads new text by the version that it was trained with. They agree on ASCII.
//   1: folds the text by NFKC_Casefold, and then breaks it. That garbles Thai, and joins a word to
//      a following symbol such as the trade mark sign.
//   2: breaks first, and spells words in ordinary lower case.
inline constexpr std::int64_t kTokenizerVersion = 2;

inline bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return (c & 0x80) == 0; });
}

// Whether the text is only the letters a to z, and so needs neither folding nor breaking.
inline bool is_plain_word(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return c >= 'a' && c <= 'z'; });
}

bool is_utf8(std::string_view text);

// The text in NFC, so that an id is the same with composed and with decomposed accents.
std::string composed(std::string_view text);

// NFKC_Casefold, for comparing names without regard to letter case.
std::string fold(std::string_view text);

// The text as that version of the tokeniser would spell it, without breaking it into words.
std::string normalized_word(std::string_view text, std::int64_t version);

// Whether the text has nothing but white space, as Unicode and JavaScript define it.
bool is_blank(std::string_view text);

// One for each thread.
class WordBreaker {
 public:
  using Emit = std::function<void(std::string_view)>;

  explicit WordBreaker(std::int64_t version = kTokenizerVersion);
  WordBreaker(const WordBreaker&) = delete;
  WordBreaker& operator=(const WordBreaker&) = delete;
  ~WordBreaker();

  // Bytes that are not UTF-8 separate words.
  void split(std::string_view text, const Emit& emit);

  // The two paths that `split` chooses between, which agree on ASCII.
  void split_ascii(std::string_view text, const Emit& emit);
  void split_unicode(std::string_view text, const Emit& emit);

 private:
  struct Icu;
  std::int64_t version_;
  std::unique_ptr<Icu> icu_;  // Made on first use, since loading its rules takes milliseconds.
  std::string word_;
};

}  // namespace firth
