#include "vocab/stop_words.h"

#include <sstream>

#include "formats/input_warnings.h"
#include "io/lines.h"
#include "text/word_breaker.h"

namespace firth {
namespace {

// Function words only, by class: a word that could name a subject is left to the counts.
constexpr std::string_view kEnglish = R"(
  a an the this that these those each every either neither some any no all both few many much more
  most less least other others another such same own several enough
  i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself
  she her hers herself it its itself they them their theirs themselves one ones
  someone somebody something anyone anybody anything everyone everybody everything nobody nothing none
  who whom whose which what when where why how whoever whatever whichever whenever wherever whether
  be am is are was were been being have has had having do does did doing done
  can cannot could may might must shall should will would ought get gets got getting
  say says said
  i'm i've i'd i'll we're we've we'd we'll you're you've you'd you'll he's he'd he'll she's she'd
  she'll it's it'll they're they've they'd they'll that's there's here's who's what's let's
  isn't aren't wasn't weren't haven't hasn't hadn't don't doesn't didn't can't couldn't won't wouldn't
  shouldn't mustn't s t d m ll re ve
  isn aren wasn weren hasn hadn don doesn didn couldn wouldn shouldn mustn
  about above across after against along among around as at before behind below beside besides between
  beyond by despite down during except for from in inside into like near of off on onto out outside
  over per since through throughout till to toward towards under until up upon via with within without
  and or nor but yet so if unless because although though while whereas than then
  not yes very too also just only even still already again ever never always often sometimes usually
  here there now once almost quite rather really perhaps maybe however therefore thus hence instead
  indeed else away back well etc e.g i.e mr mrs ms
)";

std::vector<std::string> list_names(const std::string& lists) {
  std::vector<std::string> names;
  std::istringstream lines(lists);
  for (std::string name; std::getline(lines, name);) names.push_back(name);
  return names;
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
    if (!name.empty() && name != "none" && name != "english") files.emplace_back(name);
  }
  return files;
}

KeyTable load_stop_words(const TextOptions& options, const Monitor& monitor) {
  KeyTable words;
  if (std::ranges::count(list_names(options.stop_words), "english") > 0) {
    for (const std::string_view word : split_spaces(kEnglish)) words.add(word);
  }
  for (const Path& file : stop_word_files(options.stop_words))
    add_stop_word_file(file, options, monitor, words);
  return words;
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
