#include "text/word_breaker.h"

#include <unicode/brkiter.h>
#include <unicode/normalizer2.h>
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

icu::UnicodeString folded(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* const normalizer = icu::Normalizer2::getNFKCCasefoldInstance(status);
  check_icu(status);
  icu::UnicodeString result = normalizer->normalize(
      icu::UnicodeString::fromUTF8({text.data(), static_cast<std::int32_t>(text.size())}), status);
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

struct WordBreaker::Icu {
  std::unique_ptr<icu::BreakIterator> breaks;
};

WordBreaker::WordBreaker() = default;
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
  icu::UnicodeString units = folded(text);
  for (std::int32_t i = 0; i < units.length(); ++i) {
    if (units[i] == u':' || units[i] == u'@') units.setCharAt(i, u' ');
  }
  icu::BreakIterator& breaks = *icu_->breaks;
  breaks.setText(units);
  for (std::int32_t start = 0, end = breaks.next(); end != icu::BreakIterator::DONE;
       start = end, end = breaks.next()) {
    if (breaks.getRuleStatus() < UBRK_WORD_NONE_LIMIT) continue;
    word_.clear();
    units.tempSubStringBetween(start, end).toUTF8String(word_);
    if (word_.find_first_not_of('_') != std::string::npos) emit(word_);
  }
}

}  // namespace firth
