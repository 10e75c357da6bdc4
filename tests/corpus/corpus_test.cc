#include "corpus/corpus.h"

#include <sstream>

#include "formats/chunk_reader.h"
#include "support/support.h"

namespace firth {
namespace {

class Reading : public testing::Test {
 protected:
  Corpus read(const std::vector<std::string>& files, std::size_t threads = 2) {
    std::vector<Path> paths;
    paths.reserve(files.size());
    for (const std::string& bytes : files)
      paths.push_back(folder.write("in" + std::to_string(paths.size()), bytes));
    return read_corpus(paths, options, WordFilter(options, {}, {}), Split::kBetweenTokens,
                       {threads, folder.path(), collect(warnings)});
  }

  // The encoded text in words again, with "/" after each record.
  std::string decoded(const std::vector<std::string>& files, std::size_t threads = 2) {
    const Corpus corpus = read(files, threads);
    account = corpus.account;
    std::string text;
    corpus.text.for_each_piece([&](std::span<Id> ids) {
      for (const Id id : ids)
        text.append(id == kEndOfRecord ? "/" : corpus.vocabulary.keys[id]) += ' ';
    });
    return text;
  }

  Folder folder;
  TextOptions options;
  Account account;
  std::vector<std::string> warnings;
};

TEST_F(Reading, KeepsEveryRecordOfEveryFile) {
  EXPECT_EQ(decoded({"Oak, elm.\r\n\r\n--\nash", "", gzipped("fig\ryew\n")}),
            "oak elm / / / ash / fig / yew / ");
  EXPECT_EQ(account.records, 6);
  EXPECT_EQ(account.tokens, 5);
}

TEST_F(Reading, WhitespaceKeepsTokensExactly) {
  options.tokenizer = Tokenizer::kWhitespace;
  EXPECT_EQ(decoded({"ok\nOak, 10\u00A0kg\tcaf\xC3"}), "ok / Oak, 10\u00A0kg caf\xC3 / ");
  EXPECT_EQ(account.undecodable, 1);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("in0, line 2")));
}

TEST_F(Reading, AgreesWithAPlainSplit) {
  options.tokenizer = Tokenizer::kWhitespace;
  check_texts({"a", "b", "é", " ", "\t", "\n", "\r\n"}, [&](const std::string& text) {
    std::istringstream lines("a" + text);
    std::string expected;
    for (std::string line; std::getline(lines, line); expected += "/ ") {
      std::istringstream words(line);
      for (std::string word; words >> word;) expected += word + " ";
    }
    return decoded({"a" + text}) == expected;
  });
}

TEST_F(Reading, DoesNotDependOnThreadsOrOnWhereChunksEnd) {
  const std::string line = planted_text(1, 5000, 1, 2000);
  const std::string text = repeated(line.substr(0, line.size() - 1), 150) + "end";
  ASSERT_GT(text.size(), 2 * Chunk::kBytes);
  for (const std::size_t threads : {1, 8}) EXPECT_TRUE(decoded({text}, threads) == text + " / ");

  for (const std::size_t shift : {0, 1, 2}) {
    const std::string spaces(Chunk::kBytes - 3 + shift, ' ');
    EXPECT_EQ(decoded({"a" + spaces + "\r\nb\r\n"}), "a / b / ");
  }
}

TEST_F(Reading, CutsTextWithoutSpacesAtPunctuation) {
  EXPECT_EQ(read({repeated("oak,yew,", 200'000)}).vocabulary.counts,
            std::vector<std::uint64_t>(2, 200'000));
  options.tokenizer = Tokenizer::kWhitespace;
  EXPECT_THAT(message_of<DataError>([&] { read({repeated("oak,yew,", 200'000)}); }),
              HasSubstr("without a space"));
}

TEST_F(Reading, AccountsForEveryTokenThatItDrops) {
  options.min_count = 2;
  options.max_vocab = 2;
  options.stop_words = folder.write("stop", "a,The\r\nholm-oak\r\n");
  EXPECT_EQ(decoded({"the the elm oak oak oak ash ash elm fig " + std::string(2000, 'x')}),
            "elm oak oak oak elm / ");
  EXPECT_THAT(account.dropped, ElementsAre(Pair("max_vocab", 2), Pair("min_count", 1),
                                           Pair("stop_words", 2), Pair("too_long", 1)));
  EXPECT_EQ(account.tokens, 11);
}

TEST_F(Reading, StopsAtMaxTokens) {
  options.max_tokens = 3;
  EXPECT_EQ(decoded({"oak elm\nash fig\nyew", "cod"}), "oak elm / ash / ");
  EXPECT_EQ(account.vocabulary, 3);
  EXPECT_THAT(account.dropped, IsEmpty());
  options.max_tokens = 400'001;
  EXPECT_THAT(read({repeated("oak elm\n", 500'000)}, 4).vocabulary.counts,
              ElementsAre(200'001, 200'000));
}

TEST_F(Reading, NamesTheFilterThatLeavesNothing) {
  options.min_count = 5;
  EXPECT_THAT(message_of<DataError>([&] { read({"oak elm"}); }), HasSubstr("--min-count"));
  EXPECT_THAT(message_of<DataError>([&] { read({"", " \n"}); }), HasSubstr("no words"));
}

TEST_F(Reading, TakesAVocabularyFileHoweverItWasSaved) {
  for (const char* file :
       {"elm 3\noak 5000000000\n", "</s> 9\noak 5000000000\nelm 3",
        "\xEF\xBB\xBFoak\t5000000000\r\n\r\nELM\t3\r\n",
        "Counts\nword;count\n;\noak;5000000000\nelm;3\n", "\"oak\", 5000000000\n\"elm\", 3\n"}) {
    options.vocab = folder.write("vocab", file);
    const Corpus corpus = read({"elm fig oak"});
    EXPECT_THAT(corpus.vocabulary.counts, ElementsAre(5'000'000'000, 3)) << file;
    EXPECT_THAT(corpus.account.dropped, ElementsAre(Pair("vocab", 1))) << file;
  }
  options.vocab = folder.write("vocab", "oak 5\nelm many\n");
  EXPECT_THAT(message_of<DataError>([&] { read({"oak"}); }), HasSubstr("vocab, line 2"));
}

}  // namespace
}  // namespace firth
