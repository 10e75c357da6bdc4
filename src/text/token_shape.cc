#include "text/token_shape.h"

#include <unicode/regex.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "base/fail.h"
#include "text/word_breaker.h"

namespace firth {
namespace {

enum class ByteClass : std::uint8_t { kLower, kUpper, kDigit, kSymbol };

ByteClass class_of(char c) {
  if (c >= 'a' && c <= 'z') return ByteClass::kLower;
  if (c >= 'A' && c <= 'Z') return ByteClass::kUpper;
  return c >= '0' && c <= '9' ? ByteClass::kDigit : ByteClass::kSymbol;
}

icu::UnicodeString units_of(std::string_view token) {
  return icu::UnicodeString::fromUTF8({token.data(), static_cast<std::int32_t>(token.size())});
}

bool any_character(std::string_view token, UBool (*test)(UChar32)) {
  const icu::UnicodeString units = units_of(token);
  for (std::int32_t at = 0; at < units.length(); at = units.moveIndex32(at, 1)) {
    if (test(units.char32At(at)) != 0) return true;
  }
  return false;
}

bool is_address(std::string_view field) {
  constexpr auto kNone = std::string_view::npos;
  if (field.find("://") != kNone || field.find("www.") < 2) return true;
  const std::size_t at = field.find('@', 1);
  if (at == kNone || class_of(field[at - 1]) == ByteClass::kSymbol) return false;
  const std::size_t point = field.find('.', at + 2);
  return point < field.size() - 1 && class_of(field[point + 1]) != ByteClass::kSymbol;
}

// A name such as amazon.com may be a subject, so a host must have three parts.
bool is_host(std::string_view field) {
  constexpr std::array<std::string_view, 6> kDomains = {"com", "edu", "gov", "mil", "net", "org"};
  const std::string_view last = field.substr(field.rfind('.') + 1);
  const bool is_country = last.size() == 2 && is_plain_word(last) && field.size() > 8;
  return std::ranges::count(field, '.') >= 2 && field.find("..") == std::string_view::npos &&
         (is_country || std::ranges::count(kDomains, last) > 0);
}

// As in mail and news. Those with a hyphen, such as "Reply-To:", are too many to list.
bool is_header_name(std::string_view field) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"Bcc:", "Cc:", "Date:", "Distribution:", "Expires:", "Keywords:", "Lines:", "Newsgroups:",
       "Organization:", "Originator:", "Path:", "Received:", "References:", "Sender:", "Sent:",
       "Subject:", "Summary:", "Xref:"});
  if (!field.ends_with(':') || class_of(field[0]) != ByteClass::kUpper) return false;
  const auto is_of_name = [](char c) {
    return c == '-' || c == ':' || class_of(c) <= ByteClass::kUpper;
  };
  return std::ranges::count(kNames, field) > 0 ||
         (std::ranges::count(field, '-') > 0 && std::ranges::all_of(field, is_of_name));
}

// Encodings change between letters, capitals, digits and symbols at about every second byte, and
// seldom have three small letters in a row. Paths, and words joined by commas, mostly do.
bool is_encoded_data(std::string_view field) {
  constexpr std::size_t kLeastBytes = 24;
  if (field.size() < kLeastBytes) return false;
  std::size_t runs = 0;
  std::size_t in_words = 0;
  for (std::size_t start = 0, end = 0; start < field.size(); start = end, ++runs) {
    while (end < field.size() && class_of(field[end]) == class_of(field[start])) ++end;
    if (class_of(field[start]) == ByteClass::kLower && end - start >= 3) in_words += end - start;
  }
  return 3 * runs >= field.size() && 3 * in_words < field.size();
}

// uuencode has no small letters, and its spaces cut a line into short pieces with symbols inside.
bool is_uuencoded(std::string_view field) {
  const auto is_of = [](ByteClass kind) { return [kind](char c) { return class_of(c) == kind; }; };
  if (std::ranges::any_of(field, is_of(ByteClass::kLower))) return false;
  const auto first = std::ranges::find_if_not(field, is_of(ByteClass::kSymbol));
  const auto last =
      std::ranges::find_if_not(std::views::reverse(field), is_of(ByteClass::kSymbol)).base();
  const auto is_rare = [](char c) {
    return class_of(c) == ByteClass::kSymbol &&
           std::string_view(".,-/:'_").find(c) == std::string_view::npos;
  };
  return first < last && std::count_if(first, last, is_rare) >= (field.size() < 8 ? 2 : 1);
}

}  // namespace

std::size_t character_count(std::string_view token) {
  return std::ranges::count_if(token, [](char c) { return (c & 0xC0) != 0x80; });
}

bool has_digit(std::string_view token) { return any_character(token, u_isdigit); }

bool is_numeral(std::string_view token) {
  return has_digit(token) && !any_character(token, u_isalpha);
}

bool is_single_letter(std::string_view token) {
  if (character_count(token) != 1) return false;
  const UChar32 character = units_of(token).char32At(0);
  return u_isalpha(character) != 0 && u_hasBinaryProperty(character, UCHAR_IDEOGRAPHIC) == 0 &&
         u_getIntPropertyValue(character, UCHAR_HANGUL_SYLLABLE_TYPE) == U_HST_NOT_APPLICABLE;
}

// In a script without spaces, a field is a whole sentence, whatever it quotes.
bool is_encoded(std::string_view field) {
  return !is_plain_word(field) && is_ascii(field) &&
         (is_address(field) || is_host(field) || is_header_name(field) || is_encoded_data(field) ||
          is_uuencoded(field));
}

struct TokenPattern::Compiled {
  std::unique_ptr<icu::RegexPattern> pattern;
};

TokenPattern::TokenPattern(const std::string& pattern) {
  UErrorCode status = U_ZERO_ERROR;
  UParseError place{};
  std::unique_ptr<icu::RegexPattern> compiled(
      icu::RegexPattern::compile(units_of(pattern), place, status));
  if (U_FAILURE(status) != 0) {
    fail<OptionError>("--token-pattern {} is no regular expression: {} at character {}",
                      excerpt(pattern), u_errorName(status), place.offset);
  }
  compiled_ = std::make_shared<const Compiled>(Compiled{std::move(compiled)});
}

bool TokenPattern::matches(std::string_view token) const {
  constexpr std::int32_t kMostSteps = 1000;  // Each is about a tenth of a millisecond.
  UErrorCode status = U_ZERO_ERROR;
  const icu::UnicodeString units = units_of(token);
  const std::unique_ptr<icu::RegexMatcher> matcher(compiled_->pattern->matcher(units, status));
  if (!matcher) throw std::bad_alloc();
  matcher->setTimeLimit(kMostSteps, status);
  const bool found = matcher->matches(status) != 0;
  if (U_FAILURE(status) != 0) {
    fail<OptionError>("--token-pattern backtracks too much on {}; write it without nested repeats",
                      excerpt(token));
  }
  return found;
}

}  // namespace firth
