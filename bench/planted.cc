// Prints a text of any size with known structure, and writes each word's group as labels:
//   bench_planted TOKENS LABELS > text.txt
// Words follow Zipf's law. A line has three of the groups, which give half of its tokens.
#include <fmt/format.h>

#include <array>
#include <vector>

#include "base/alias_table.h"
#include "base/parse.h"
#include "firth/error.h"
#include "io/output.h"

namespace {

constexpr std::size_t kGroups = 200;
constexpr std::size_t kWordsInGroup = 500;
constexpr std::size_t kLineTokens = 200;
constexpr std::size_t kLabelledWords = 20'000;

firth::AliasTable zipf(std::size_t size) {
  std::vector<double> weights(size);
  for (std::size_t i = 0; i < size; ++i) weights[i] = 1.0 / static_cast<double>(i + 1);
  return firth::AliasTable(weights);
}

void print_text(std::int64_t tokens) {
  const firth::AliasTable any_word = zipf(kGroups * kWordsInGroup);
  const firth::AliasTable within_group = zipf(kWordsInGroup);
  std::vector<std::string> words(kGroups * kWordsInGroup);
  for (std::size_t i = 0; i < words.size(); ++i) words[i] = fmt::format("w{} ", i);
  firth::Random random(1, firth::Stream::kTest);
  firth::Output text("-");
  for (; tokens > 0; tokens -= kLineTokens) {
    const std::array groups = {random.below(kGroups), random.below(kGroups), random.below(kGroups)};
    for (std::size_t i = 0; i < kLineTokens; ++i) {
      text.write(words[random.below(2) == 0
                           ? any_word.draw(random)
                           : within_group.draw(random) * kGroups + groups[random.below(3)]]);
    }
    text.write("\n");
  }
  text.commit();
}

}  // namespace

int main(int argc, char** argv) try {
  const auto tokens = argc == 3 ? firth::parse_integer(argv[1]) : std::nullopt;
  if (!tokens) throw firth::OptionError("usage: bench_planted TOKENS LABELS > TEXT");
  firth::Output labels(argv[2]);
  for (std::size_t i = 0; i < kLabelledWords; ++i)
    labels.write(fmt::format("w{} g{}\n", i, i % kGroups));
  labels.commit();
  print_text(*tokens);
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
