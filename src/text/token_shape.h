// What a token's characters say about it, in any script.
#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace firth {

std::size_t character_count(std::string_view token);
bool has_digit(std::string_view token);
// It has a digit and no letter, as 1,000.5 has.
bool is_numeral(std::string_view token);
// A character that is a word in itself, as in Chinese and Korean, is no letter.
bool is_single_letter(std::string_view token);

// Whether a stretch of text between spaces is for a machine to read: a web or e-mail address, the
// name of a mail's header, or data such as base64, uuencode or a hash.
bool is_encoded(std::string_view field);

// Reading can put it before the tokens of such a stretch. No other token has it.
inline constexpr char kEncodedMark = ' ';
inline bool is_marked(std::string_view token) { return token.starts_with(kEncodedMark); }
inline std::string_view unmarked(std::string_view token) {
  return token.substr(is_marked(token) ? 1 : 0);
}

// A regular expression in ICU's syntax. Threads may share it.
class TokenPattern {
 public:
  explicit TokenPattern(const std::string& pattern);  // Throws `OptionError`.

  bool matches(std::string_view token) const;  // As a whole.

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace firth
