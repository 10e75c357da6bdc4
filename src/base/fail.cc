#include "base/fail.h"

#include <algorithm>

namespace firth {
namespace {

// It stands for a flag's dashes. `printable` keeps it out of users' text.
constexpr char kFlagMark = '\x1E';

}  // namespace

MarkedMessage MarkedMessage::of_wording(std::string wording) {
  std::string marked = std::move(wording);
  for (std::size_t at = 0; (at = marked.find('-', at)) != std::string::npos; ++at) {
    const std::string_view rest = std::string_view(marked).substr(at);
    if (at > 0 && marked[at - 1] != ' ' && marked[at - 1] != '(') continue;
    if (rest.starts_with("--")) {
      marked.replace(at, 2, 1, kFlagMark);
    } else if (rest == "-o" || rest.starts_with("-o ")) {
      marked[at] = kFlagMark;
    }
  }
  return {marked};
}

MarkedMessage MarkedMessage::format(fmt::string_view format, fmt::format_args args) {
  return {fmt::vformat(of_wording({format.data(), format.size()}).text, args)};
}

MarkedMessage MarkedMessage::of(const Error& error) {
  return {error.marked_ ? *error.marked_ : error.what()};
}

std::string MarkedMessage::spelled(
    const std::function<std::string(const std::string&)>& spell) const {
  std::string result;
  std::size_t done = 0;
  for (std::size_t at = 0; (at = text.find(kFlagMark, done)) != std::string::npos;) {
    result.append(text, done, at - done);
    done = std::min(text.size(), text.find_first_not_of("abcdefghijklmnopqrstuvwxyz-", at + 1));
    const std::string name = text.substr(at + 1, done - at - 1);
    result += spell ? spell(name == "o" ? "output" : name) : (name == "o" ? "-" : "--") + name;
  }
  return result.append(text, done);
}

std::vector<std::string> Error::options() const {
  std::vector<std::string> names;
  MarkedMessage::of(*this).spelled([&](const std::string& name) {
    if (std::ranges::count(names, name) == 0) names.push_back(name);
    return name;
  });
  return names;
}

std::string printable(std::string_view text) {
  std::string result;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (const std::size_t at = std::string_view("\t\n\r").find(c); at != std::string_view::npos) {
      (result += '\\') += "tnr"[at];
    } else {
      result += byte < 0x20 || byte == 0x7F ? fmt::format("\\x{:02X}", byte) : std::string(1, c);
    }
  }
  return result;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  return fmt::format("'{}{}'", printable(text.substr(0, kLongest)),
                     text.size() > kLongest ? "..." : "");
}

std::string with_commas(std::uint64_t number) {
  return number < 1000 ? fmt::to_string(number)
                       : fmt::format("{},{:03}", with_commas(number / 1000), number % 1000);
}

std::string plural(std::uint64_t count, std::string_view one, std::string_view many) {
  if (count == 1) return fmt::format("1 {}", one);
  return fmt::format("{} {}{}", with_commas(count), many.empty() ? one : many,
                     many.empty() ? "s" : "");
}

std::string shell_word(std::string_view text) {
  const auto plain = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '+' && c <= '9') || c == '_';
  };
  if (!text.empty() && std::ranges::all_of(text, plain)) return std::string(text);
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? "'\\''" : std::string(1, c);
  return word + "'";
}

}  // namespace firth
