#include "vocab/stop_words.h"

#include <numeric>
#include <sstream>

#include "formats/input_warnings.h"
#include "io/lines.h"
#include "text/word_breaker.h"
#include "vocab/stop_lists.h"

namespace firth {
namespace {

std::vector<std::string> list_names(const std::string& lists) {
  std::vector<std::string> names;
  std::istringstream lines(lists);
  for (std::string name; std::getline(lines, name);) names.push_back(name);
  return names;
}

// Only "english" has always named a list. A file that has another language's name, as NLTK's have,
// stays a file.
const StopList* built_in_list(const std::string& name) {
  std::error_code absent;
  const bool is_file = name != "english" && std::filesystem::is_regular_file(name, absent);
  return is_file ? nullptr : find_stop_list(name);
}

// Snowball's lists have comments after a bar.
std::string_view without_comment(std::string_view line) {
  if (line.starts_with("# ")) return "";
  const std::size_t bar = line.find('|');
  const bool is_comment = bar != std::string_view::npos && line != "|" &&
                          (bar == 0 ? is_space(line[1]) : is_space(line[bar - 1]));
  return is_comment ? line.substr(0, bar) : line;
}

void add_stop_word_file(const Path& path, const TextOptions& options, const Monitor& monitor,
                        KeyTable& words) {
  WordBreaker breaker(options.tokenizer_version.value_or(kTokenizerVersion));
  InputWarnings warnings;
  for_each_line(path, monitor, [&](std::string_view line, const Input& input) {
    std::string entries(without_comment(line));
    if (options.tokenizer == Tokenizer::kWhitespace) {
      for (const std::string_view entry : split_spaces(entries)) words.add(entry);
      return;
    }
    std::ranges::replace_if(entries, [](char c) { return c == ',' || c == ';'; }, ' ');
    for (const std::string_view entry : split_spaces(entries)) {
      std::vector<std::string> tokens;
      breaker.split(entry, [&](std::string_view token) { tokens.emplace_back(token); });
      if (tokens.size() == 1) words.add(tokens[0]);
      // "mother-in-law" must not remove "law".
      if (tokens.size() > 1) {
        warnings.note("the tokeniser splits this stop word, so it drops nothing; list its parts",
                      input.place() + ", " + excerpt(entry));
      }
    }
  });
  warnings.report(monitor);
}

}  // namespace

std::vector<Path> stop_word_files(const std::string& lists) {
  std::vector<Path> files;
  for (const std::string& name : list_names(lists)) {
    if (!name.empty() && name != "none" && built_in_list(name) == nullptr) files.emplace_back(name);
  }
  return files;
}

KeyTable load_stop_words(const TextOptions& options, const Monitor& monitor) {
  KeyTable words;
  for (const std::string& name : list_names(options.stop_words)) {
    if (const StopList* const list = built_in_list(name)) {
      for (const std::string_view word : split_spaces(list->words)) words.add(word);
    }
  }
  for (const Path& file : stop_word_files(options.stop_words))
    add_stop_word_file(file, options, monitor, words);
  return words;
}

std::string_view language_left_in(const Vocabulary& words) {
  constexpr std::uint64_t kLeastTokens = 500;
  std::string_view language;
  std::uint64_t most =
      std::max(kLeastTokens, std::reduce(words.counts.begin(), words.counts.end()) / 7);
  for (const StopList& list : stop_lists()) {
    std::uint64_t tokens = 0;
    for (const std::string_view word : split_spaces(list.words)) {
      if (const auto id = words.keys.find(word)) tokens += words.counts[*id];
    }
    if (tokens > most) language = list.language;
    most = std::max(most, tokens);
  }
  return language;
}

KeyTable remaining_stop_words(const TextOptions& options) try {
  for (const Path& file : stop_word_files(options.stop_words)) {
    if (std::error_code absent; !is_regular_file(file, absent)) return {};
  }
  return load_stop_words(options, {});
} catch (const Error&) {
  return {};
}

}  // namespace firth
