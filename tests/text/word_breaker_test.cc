#include "text/word_breaker.h"

#include "support/support.h"

namespace firth {
namespace {

std::vector<std::string> words_in(std::string_view text,
                                  decltype(&WordBreaker::split) path = &WordBreaker::split) {
  static WordBreaker breaker;
  std::vector<std::string> words;
  (breaker.*path)(text, [&](std::string_view word) { words.emplace_back(word); });
  return words;
}

TEST(WordBreaker, KeepsWordsAndNumbersAndDropsPunctuation) {
  EXPECT_THAT(words_in("\"Don't\" re-use 3.14, U.S.A. snake_case!"),
              ElementsAre("don't", "re", "use", "3.14", "u.s.a", "snake_case"));
  EXPECT_THAT(words_in("101 205 101"), ElementsAre("101", "205", "101"));
  EXPECT_THAT(words_in("山 川 海"), ElementsAre("山", "川", "海"));
  EXPECT_THAT(words_in("我们喜欢音乐。"), ElementsAre("我们", "喜欢", "音乐"));
}

TEST(WordBreaker, GivesOneSpellingToTextThatLooksTheSame) {
  EXPECT_THAT(words_in("CAFÉ cafe\u0301 Straße ﬁsh don’t"),
              ElementsAre("café", "café", "straße", "fish", "don't"));
}

TEST(WordBreaker, BreaksBeforeItNormalisesAndSpellsAsPeopleDo) {
  EXPECT_THAT(words_in("ประจำตำแหน่ง"), ElementsAre("ประจำ", "ตำแหน่ง"));
  EXPECT_THAT(words_in("Acme™ acme İstanbul ＡＢＣ：Ｄ mot\u202F!"),
              ElementsAre("acme", "acme", "istanbul", "abc", "d", "mot"));
  EXPECT_THAT(words_in("λόγος ΛΌΓΟΣ λόγοσ ᾠδή GROẞ co\u00ADop"),
              ElementsAre("λόγος", "λόγος", "λόγος", "ᾠδή", "groß", "coop"));
  check_texts({"İ", "Σ", "ς", "α", "\u0345", "ß", "ำ", "ก", "ﬁ", "™", "\u0301", "’", "ﷺ", "Ａ"},
              [](const std::string& text) {
                return std::ranges::all_of(words_in(text), [](const std::string& word) {
                  return normalized_word(word, kTokenizerVersion) == word;
                });
              });
}

TEST(WordBreaker, TheFirstVersionStaysAsItWasReleased) {
  std::vector<std::string> words;
  WordBreaker(1).split("Acme™ Straße λόγος", [&](auto word) { words.emplace_back(word); });
  EXPECT_THAT(words, ElementsAre("acmetm", "strasse", "λόγοσ"));
}

TEST(WordBreaker, TreatsUndecodableBytesAsBreaks) {
  EXPECT_FALSE(is_utf8("caf\xC3"));
  EXPECT_TRUE(is_utf8("café"));
  EXPECT_THAT(words_in("oak\xFFyew"), ElementsAre("oak", "yew"));
}

TEST(WordBreaker, TheAsciiPathAgreesWithIcu) {
  const auto agree = [](const std::string& text) {
    return words_in(text, &WordBreaker::split_ascii) == words_in(text, &WordBreaker::split_unicode);
  };
  for (int c = 0; c < 128; ++c) {
    for (const std::string before : {"", "a", "7", "_"}) {
      for (const char* after : {"", "Z", "0", "_"}) {
        EXPECT_TRUE(agree(before + static_cast<char>(c) + after))
            << before << " " << c << " " << after;
      }
    }
  }
  check_texts({"a", "Q", "1", "_", ".", "'", ",", ";", ":", "@", "\"", "-", " "}, agree);
}

}  // namespace
}  // namespace firth
