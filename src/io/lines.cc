#include "io/lines.h"

#include <algorithm>

#include "base/fail.h"
#include "text/word_breaker.h"

namespace firth {

std::string_view take_word(std::string_view& text) {
  const char* const start = std::ranges::find_if_not(text, is_space);
  const std::string_view word(start, std::find_if(start, text.end(), is_space));
  text = {word.end(), text.end()};
  return word;
}

std::vector<std::string_view> split_spaces(std::string_view line) {
  std::vector<std::string_view> words;
  for (std::string_view word; !(word = take_word(line)).empty();) words.push_back(word);
  return words;
}

std::optional<std::string_view> Lines::next() {
  ++input_.line;
  for (std::size_t wanted = 4096; wanted <= limit_; wanted *= 4) {
    const std::string_view text = input_.peek(wanted + 1);  // One more, to see the LF of a CRLF.
    if (text.empty()) return std::nullopt;
    const char* const end = std::ranges::find_if(text, is_line_break);
    const auto length = static_cast<std::size_t>(end - text.begin());
    if (length >= wanted) continue;
    input_.skip(after_break(text, length));
    return text.substr(0, length);
  }
  fail<DataError>("{}: the line is longer than the limit of {} bytes", place(), limit_);
}

void for_each_line(const Path& path, const Monitor& monitor,
                   const std::function<void(std::string_view, const Input&)>& visit) {
  Input input(path);
  input.begin_text();
  Lines lines(input);
  for (bool decodable = true; const auto line = lines.next();) {
    if (decodable && !is_ascii(*line) && !is_utf8(*line)) {
      decodable = false;
      warn(monitor, "{} is not UTF-8, so its words may match none; save the file as UTF-8",
           input.place());
    }
    visit(*line, input);
  }
}

}  // namespace firth
