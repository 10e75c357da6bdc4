#include "text/word_breaker.h"

#include <unicode/brkiter.h>
#include <unicode/locid.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/uniset.h>
#include <unicode/unistr.h>
#include <unicode/ustring.h>

#include "base/fail.h"

namespace firth {
namespace {

constexpr bool is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_word_byte(char c) { return is_letter(c) || is_digit(c) || c == '_'; }

// Rules WB6, WB7, WB11 and WB12: "don't", "e.g" and "1,000.5" are single words.
constexpr bool joins(char before, char middle, char after) {
  const bool point = middle == '\'' || middle == '.';
  if (is_letter(before) && is_letter(after)) return point;
  return is_digit(before) && is_digit(after) && (point || middle == ',' || middle == ';');
}

void check_icu(UErrorCode status) {
  if (U_FAILURE(status) != 0) fail<Error>("ICU failed: {}", u_errorName(status));
}

icu::UnicodeString utf16(std::string_view text) {
  return icu::UnicodeString::fromUTF8({text.data(), static_cast<std::int32_t>(text.size())});
}

const icu::Normalizer2& case_folder() {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* const normalizer = icu::Normalizer2::getNFKCCasefoldInstance(status);
  check_icu(status);
  return *normalizer;
}

// Version 2's spelling. Case folding is meant for matching and not for reading, so this keeps or
// restores what it would respell.
icu::UnicodeString lower_case(icu::UnicodeString word) {
  // Most words are unchanged, and this is far quicker than finding that out below.
  if (UErrorCode unused = U_ZERO_ERROR;
      case_folder().isNormalized(word, unused) != 0 &&
      std::u16string_view(word.getBuffer(), word.length())
              .find_first_of(u"\u2019\u0307\u0E4D\u0ECD\u03C3") == std::u16string_view::npos)
    return word;
  UErrorCode status = U_ZERO_ERROR;
  // All but the sharp s, and Greek vowels with an iota below.
  static const icu::UnicodeSet kFolded(
      uR"([^\u00DF\u1F80-\u1FAF\u1FB2-\u1FB4\u1FB7\u1FC2-\u1FC4\u1FC7\u1FF2-\u1FF4\u1FF7])",
      status);
  icu::UnicodeString lower = word;
  lower.toLower(icu::Locale::getRoot());
  lower.findAndReplace(u"i\u0307", u"i");  // From the Turkish capital with a dot.
  icu::FilteredNormalizer2(case_folder(), kFolded).normalize(lower, word, status);
  check_icu(status);
  word.findAndReplace(u"\u2019", u"'");
  word.findAndReplace(u"\u0E4D\u0E32", u"\u0E33");  // The vowel am, in Thai and in Lao.
  word.findAndReplace(u"\u0ECD\u0EB2", u"\u0EB3");
  for (std::int32_t i = 1; i < word.length(); ++i) {  // The final sigma.
    if (word[i] == u'\u03C3' && u_isalpha(word[i - 1]) != 0 && u_isalpha(word[i + 1]) == 0 &&
        word[i + 1] != u'\'')
      word.setCharAt(i, u'\u03C2');
  }
  return word;
}

icu::UnicodeString folded(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  icu::UnicodeString result = case_folder().normalize(utf16(text), status);
  check_icu(status);
  for (std::int32_t i = 0; i < result.length(); ++i) {
    if (result[i] == u'\u2019') result.setCharAt(i, u'\'');
  }
  return result;
}

}  // namespace

bool is_utf8(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, text.data(), static_cast<std::int32_t>(text.size()), &status);
  return status != U_INVALID_CHAR_FOUND;
}

std::string composed(std::string_view text) {
  if (is_ascii(text)) return std::string(text);
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* const normalizer = icu::Normalizer2::getNFCInstance(status);
  check_icu(status);
  std::string result;
  icu::StringByteSink sink(&result);
  normalizer->normalizeUTF8(0, {text.data(), static_cast<std::int32_t>(text.size())}, sink, nullptr,
                            status);
  check_icu(status);
  return result;
}

std::string fold(std::string_view text) {
  std::string result;
  if (is_ascii(text)) {
    for (const char c : text) result += is_letter(c) ? static_cast<char>(c | 0x20) : c;
    return result;
  }
  folded(text).toUTF8String(result);
  return result;
}

std::string normalized_word(std::string_view text, std::int64_t version) {
  if (version == 1 || is_ascii(text)) return fold(text);
  std::string result;
  return lower_case(utf16(composed(text))).toUTF8String(result);
}

bool is_blank(std::string_view text) {
  const icu::UnicodeString units = utf16(text);
  return std::all_of(units.getBuffer(), units.getBuffer() + units.length(),
                     [](char16_t unit) { return u_isUWhiteSpace(unit) != 0 || unit == u'\uFEFF'; });
}

struct WordBreaker::Icu {
  std::unique_ptr<icu::BreakIterator> breaks;
};

WordBreaker::WordBreaker(std::int64_t version) : version_(version) {}
WordBreaker::~WordBreaker() = default;

void WordBreaker::split(std::string_view text, const Emit& emit) {
  if (is_ascii(text)) {
    split_ascii(text, emit);
  } else {
    split_unicode(text, emit);
  }
}

void WordBreaker::split_ascii(std::string_view text, const Emit& emit) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!is_word_byte(text[at])) continue;
    const std::size_t start = at;
    while (at < text.size() &&
           (is_word_byte(text[at]) ||
            (at + 1 < text.size() && joins(text[at - 1], text[at], text[at + 1])))) {
      ++at;
    }
    word_ = text.substr(start, at - start);
    for (char& c : word_) c = is_letter(c) ? static_cast<char>(c | 0x20) : c;
    if (word_.find_first_not_of('_') != std::string::npos) emit(word_);
  }
}

void WordBreaker::split_unicode(std::string_view text, const Emit& emit) {
  if (!icu_) {
    UErrorCode status = U_ZERO_ERROR;
    std::unique_ptr<icu::BreakIterator> breaks(
        icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), status));
    check_icu(status);
    icu_ = std::make_unique<Icu>(Icu{std::move(breaks)});
  }
  icu::UnicodeString units = version_ == 1 ? folded(text) : utf16(composed(text));
  // With their wide and small forms; and the narrow no-break space, which would join words.
  constexpr std::u16string_view kSeparators = u":@\uFE13\uFE55\uFE6B\uFF1A\uFF20\u202F";
  for (std::int32_t i = 0; i < units.length(); ++i) {
    if (kSeparators.find(units[i]) != std::u16string_view::npos) units.setCharAt(i, u' ');
  }
  icu::BreakIterator& breaks = *icu_->breaks;
  breaks.setText(units);
  for (std::int32_t start = 0, end = breaks.next(); end != icu::BreakIterator::DONE;
       start = end, end = breaks.next()) {
    if (breaks.getRuleStatus() < UBRK_WORD_NONE_LIMIT) continue;
    word_.clear();
    const icu::UnicodeString word = units.tempSubStringBetween(start, end);
    (version_ == 1 ? word : lower_case(word)).toUTF8String(word_);
    // A ligature may stand for several words.
    for (std::string_view rest = word_; !rest.empty();) {
      const std::string_view one = rest.substr(0, rest.find(' '));
      if (one.find_first_not_of('_') != std::string_view::npos) emit(one);
      rest.remove_prefix(std::min(rest.size(), one.size() + 1));
    }
  }
}

}  // namespace firth
