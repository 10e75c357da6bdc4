#include "support/support.h"

namespace firth {
namespace {

class Evaluation : public testing::Test {
 protected:
  Folder folder;
  VectorModel model = import_vectors(folder.write(
      "vectors", "5 3\nman 1 0 0\nwoman 0 9 0\nking 1 0 1\nqueen 0 1 1\noak -1 0 0\n"));
};

TEST_F(Evaluation, AnalogiesAreScoredOverWhatIsCovered) {
  const Path file = folder.write(
      "questions",
      ": royal\nMan Woman King Queen\nman woman king oak\n\n: trees\noak elm man king\n");
  const AnalogyScores scores = model.score_analogies(file);
  EXPECT_EQ(scores.total.questions, 3);
  EXPECT_EQ(scores.total.covered, 2);
  EXPECT_EQ(scores.total.accuracy, 0.5);
  ASSERT_EQ(scores.sections.size(), 2);
  EXPECT_EQ(scores.sections[1].section, "trees");
  EXPECT_EQ(scores.sections[1].accuracy, std::nullopt);
  EXPECT_EQ(model.score_analogies(file, 4).total.accuracy, 1);
}

TEST_F(Evaluation, PairsGiveTheSameScoreHoweverTheyWereSaved) {
  // Cosines 0.707, 0, 0 and -1 rank 4, 2.5, 2.5 and 1; the ratings rank 4, 3, 1 and 2.
  for (const char* file :
       {"man king 9.5\nman woman 7\nman queen 1\nman oak 2\nman elm 3\n",
        "# note\nWord 1\tWord "
        "2\tRating\nMan\tKing\t9.5\nman\twoman\t7\nman\tqueen\t1\nman\toak\t2\nman\tred fox\t3",
        "Ratings;;\r\n;;\r\nman;king;9,5\r\nman;woman;7\r\nman;queen;1\r\nman;oak;2\r\nman;elm;"
        "3\r\n",
        "\"man\", \"king\", 9.5\nman, woman, 7\nman,queen,1,\nman,oak,2\n\"a, b\",elm,3\n"}) {
    const PairScore score = model.score_pairs(folder.write("pairs", file));
    EXPECT_EQ(score.pairs, 5) << file;
    EXPECT_EQ(score.covered, 4) << file;
    EXPECT_NEAR(score.spearman.value_or(0), 3 / std::sqrt(4.5 * 5), 1e-12) << file;
  }
}

TEST_F(Evaluation, AFaultyFirstRowIsNotSkippedInSilence) {
  std::vector<std::string> warnings;
  EXPECT_EQ(model.score_pairs(folder.write("pairs", "man king n/a\nman oak 2\n"), collect(warnings))
                .pairs,
            1);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("line 1: took 'man king n/a' for a heading")));
}

TEST_F(Evaluation, NothingToCorrelateIsNoScoreAndABadLineIsAnError) {
  EXPECT_EQ(model.score_pairs(folder.write("pairs", "man king 1\nelm ash 2\n")).spearman,
            std::nullopt);
  EXPECT_THAT(message_of<DataError>(
                  [&] { model.score_pairs(folder.write("pairs", "man king 1\nman oak high\n")); }),
              HasSubstr("pairs, line 2"));
}

}  // namespace
}  // namespace firth
