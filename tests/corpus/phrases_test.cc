#include <cmath>
#include <map>
#include <set>

#include "corpus/corpus.h"
#include "support/support.h"

namespace firth {
namespace {

TEST(Phrases, AreExactlyThePairsWhoseNpmiIsOneHalfOrMore) {
  Random random(1, Stream::kTest);
  std::vector<std::size_t> words = {0};
  // Word 2i is followed by word 2i + 1 with a chance that grows with i.
  while (words.size() < 20'000)
    words.push_back(words.back() % 2 == 0 && random.below(300) < words.back() ? words.back() + 1
                                                                              : random.below(300));
  std::string text;
  std::map<std::size_t, double> singles;
  std::map<std::pair<std::size_t, std::size_t>, double> pairs;
  for (std::size_t i = 0; i < words.size(); ++i) {
    text += fmt::format("{} ", words[i]);
    ++singles[words[i]];
    if (i > 0 && words[i - 1] != words[i]) ++pairs[{words[i - 1], words[i]}];
  }
  std::set<std::string> expected;
  for (const auto& [pair, count] : pairs) {
    const double pmi = std::log(count * 20'000 / (singles[pair.first] * singles[pair.second]));
    if (count >= 5 && pmi / -std::log(count / 20'000) >= 0.5)
      expected.insert(fmt::format("{} {}", pair.first, pair.second));
  }
  ASSERT_GT(expected.size(), 50);
  ASSERT_LT(expected.size(), 140);

  const Folder folder;
  const TextOptions options{.phrases = true};
  const Corpus corpus =
      read_corpus({{folder.write("in", text)}}, options, WordFilter(options, {}, {}),
                  Split::kBetweenTokens, {.scratch = folder.path()});
  const KeyTable first_round = phrases_from_text(corpus.phrases).at(0);
  std::set<std::string> found;
  for (Id id = 0; id < first_round.size(); ++id) found.emplace(first_round[id]);
  EXPECT_EQ(found, expected);
  EXPECT_EQ(corpus.tokens() + corpus.account.joined, 20'000);
}

TEST(Phrases, AreJoinedAcrossPiecesButNotAcrossRecords) {
  const Folder folder;
  Vocabulary words;
  std::vector<Id> ids = {words.add("in", 1)};
  for (int i = 0; i < 40'000; ++i)
    ids.insert(ids.end(), {words.add("new", 1), words.add("york", 1)});
  ids.insert(ids.end(), {words.add("new", 1), kEndOfRecord, words.add("york", 1), kEndOfRecord});
  File file = File::scratch(folder.path());
  file.write(bytes_of(std::span(ids)));
  EncodedText text(std::move(file));
  KeyTable pairs;
  pairs.add("new york");
  EXPECT_EQ(join_pairs(pairs, text, words), 40'000);
  EXPECT_THAT(words.counts, ElementsAre(1, 1, 1, 40'000));
  text.read(40'000, text.size(), ids);
  EXPECT_THAT(ids, ElementsAre(3, 1, kEndOfRecord, 2, kEndOfRecord));
}

}  // namespace
}  // namespace firth
