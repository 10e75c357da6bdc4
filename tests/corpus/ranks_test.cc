#include "corpus/corpus.h"
#include "support/support.h"

namespace firth {
namespace {

class ReadingOnRanks : public testing::Test {
 protected:
  // The words, their counts, and the stretches of all the ranks one after another.
  std::string described(const std::vector<Path>& inputs, std::size_t ranks, Split split) {
    std::vector<std::string> stretches(ranks);
    std::string description;
    Account account;
    Group::run_as_threads(ranks, [&](const Group& group) {
      WordFilter filter(group.rank() == 0 ? options : TextOptions(),
                        group.rank() == 0 ? inherited : Vocabulary(), {});
      filter.limit_record_share(record_share, 1);
      const Corpus corpus =
          read_corpus(inputs, options, filter, split, {2, folder.path(), {}, group});
      std::string& own = stretches[group.rank()];
      corpus.text.stream([&](std::string_view bytes) { own += bytes; });
      EXPECT_TRUE(split == Split::kBetweenTokens || own.empty() || own.ends_with("\xFF\xFF\xFF"));
      if (group.rank() + 1 == ranks) {
        description = corpus.vocabulary.keys.bytes();
        description += bytes_of(std::span(corpus.vocabulary.counts));
      }
      if (group.rank() == 0) account = corpus.account;
    });
    for (const std::string& stretch : stretches) description += stretch;
    return description + testing::PrintToString(std::tuple(account.bytes, account.records,
                                                           account.tokens, account.dropped));
  }

  bool same_as_one_process(const std::vector<Path>& inputs, std::size_t ranks) {
    const std::string alone = described(inputs, 1, Split::kBetweenTokens);
    return described(inputs, ranks, Split::kBetweenTokens) == alone &&
           described(inputs, ranks, Split::kBetweenRecords) == alone;
  }

  Folder folder;
  TextOptions options;
  Vocabulary inherited;
  double record_share = 1;
};

TEST_F(ReadingOnRanks, AnyTextGivesTheCorpusOfOneProcess) {
  check_texts({"oak", "Elm", " ", "\n", "\r\n", "\r", ",", "\uFEFF", "山川", "\xC3"},
              [&](const std::string& text) {
                const Path path = folder.write("text", text + " ash");
                return same_as_one_process({path}, 2 + text.size() % 3);
              });
}

TEST_F(ReadingOnRanks, SoDoSeveralFilesGzipAndLongLines) {
  const std::string lines = planted_text(7, 300, 22'000, 16);
  const std::vector inputs = {folder.write("a", "oak elm"), folder.write("b", gzipped(lines)),
                              folder.write("c", ""),
                              folder.write("d", planted_text(1, 9, 1, 99'000))};
  options.min_count = 160;
  EXPECT_TRUE(same_as_one_process(inputs, 5));
  options.max_tokens = 100'000;
  options.min_count = 1;
  EXPECT_TRUE(same_as_one_process(inputs, 2));
}

TEST_F(ReadingOnRanks, SoDoFoldersTablesOtherEncodingsAndPhrases) {
  std::filesystem::create_directory(folder / "texts");
  for (const std::size_t size : {0, 1, 7, 30})
    folder.write("texts/" + std::to_string(size), repeated("new york\nelm ", size));
  const std::u16string wide = u"\uFEFFoak ash\nfig\n";
  const std::vector inputs = {folder / "texts", folder.write("a.csv", "text\n\"cod\neel\"\nyew\n"),
                              folder.write("b", bytes_of(std::span(wide)))};
  for (const std::size_t ranks : {2, 9}) EXPECT_TRUE(same_as_one_process(inputs, ranks));
  options.phrases = true;
  EXPECT_TRUE(same_as_one_process(inputs, 3));
}

TEST_F(ReadingOnRanks, EveryFilterDropsTheSameWordsForTheSameReasons) {
  Random random(1, Stream::kTest);
  std::string text;
  for (int token = 0; token < 3000; ++token)
    text +=
        fmt::format("w{}{}", random.below(1 + random.below(400)), token % 30 == 29 ? '\n' : ' ');
  const std::vector inputs = {folder.write("text", text)};
  for (int rules = 0; rules < 32; ++rules) {
    SCOPED_TRACE(rules);
    options = {};
    options.min_count = 3;
    inherited = {};
    if ((rules & 1) != 0) options.max_vocab = 40;
    if ((rules & 2) != 0) options.stop_words = folder.write("stop", "w1\nw390\nw5\n");
    if ((rules & 4) != 0)
      options.vocab = folder.write("vocab", "w0 9\nw5 9\nw70 8\nw380 7\nw9 1\n");
    for (const char* word : {"w5", "w350", "oak"}) {
      if ((rules & 8) != 0) inherited.add(word, 2);
    }
    record_share = (rules & 16) != 0 ? 0.2 : 1;
    EXPECT_EQ(described(inputs, 3, Split::kBetweenRecords),
              described(inputs, 1, Split::kBetweenRecords));
  }
}

TEST_F(ReadingOnRanks, NumberedFilesKeepTheirOrderOnAnyRanks) {
  std::vector<Path> in_order;
  for (int number = 0; number < 12; ++number) {
    for (const std::string stem : {"[a]", "b"}) {
      const std::string name = stem + std::to_string(number) + "0";
      if (stem == "b" || number < 5) in_order.push_back(folder.write(name, "oak " + name));
    }
  }
  folder.write("b990.old", "elm");
  const std::vector inputs = {folder / "[a]{rank}0", folder / "b{rank}0"};
  for (const std::size_t ranks : {1, 2, 5}) {
    EXPECT_EQ(described(inputs, ranks, Split::kBetweenRecords),
              described(in_order, 1, Split::kBetweenRecords));
  }
}

TEST_F(ReadingOnRanks, AMissingNumberIsAnError) {
  const auto message = [&](std::size_t ranks) {
    return message_of<FileError>(
        [&] { described({folder / "{rank}"}, ranks, Split::kBetweenTokens); });
  };
  for (const char* name : {"0", "1"}) folder.write(name, "oak elm");
  EXPECT_THAT(message(3), HasSubstr((folder / "2").string() + ":"));
  folder.write("4", "oak elm");
  folder.write("3", "oak elm");
  for (const std::size_t ranks : {1, 2, 3})
    EXPECT_THAT(message(ranks), HasSubstr((folder / "2").string() + ":"));
}

}  // namespace
}  // namespace firth
