// The `words` tokeniser: Unicode word breaks (UAX #29) on text folded by NFKC_Casefold. Words and
// numbers are kept, and punctuation and symbols are not.
//
// Two rules are Firth's own. A curly apostrophe is a straight one. ':' and '@' always separate
// words, because ICU's releases disagree about them and a model must not depend on the release.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace firth {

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

// The text as the tokeniser would spell it, without breaking it into words.
std::string fold(std::string_view text);

// One for each thread.
class WordBreaker {
 public:
  using Emit = std::function<void(std::string_view)>;

  WordBreaker();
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
  std::unique_ptr<Icu> icu_;  // Made on first use, since loading its rules takes milliseconds.
  std::string word_;
};

}  // namespace firth
