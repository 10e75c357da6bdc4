// What a model of words does with words and texts that it has not seen.

#include <fmt/format.h>

#include <cmath>

#include "base/hash.h"
#include "search/neighbours.h"
#include "support/support.h"

namespace firth {
namespace {

class WordQueries : public testing::Test {
 protected:
  WordQueries() { options.epochs = 5; }

  VectorModel imported(const std::string& rows) const {
    return import_vectors(folder.write("rows", rows));
  }

  VectorModel train(const std::string& text) {
    options.deterministic = true;
    return train_words({folder.write("text", text)}, options, {}, collect(warnings));
  }

  // Terms and grammar that recur among words that do not.
  static std::string with_phrases(const std::string& term, const std::string& grammar) {
    Random random(1, Stream::kTest);
    std::string text;
    for (int line = 0; line < 300; ++line) {
      text += fmt::format("{} word{} {} word{}", grammar, random.below(200),
                          line % 10 == 0 ? term : "", random.below(200));
      text += fmt::format(" word{} word{}\n", random.below(200), random.below(200));
    }
    return text;
  }

  Folder folder;
  WordOptions options;
  std::vector<std::string> warnings;
};

TEST_F(WordQueries, AMissingWordGetsItsNearestCommonestSpelling) {
  const VectorModel model = imported("river 1 0\nrover 0 1\ncafé 1 1\nreceive 1 2\n");
  const auto advice = [&](const char* word) {
    return message_of<KeyError>([&] { model.similar(word); });
  };
  EXPECT_THAT(advice("raver"), HasSubstr("did you mean 'river'?"));
  EXPECT_THAT(advice("recieved"), HasSubstr("did you mean 'receive'?"));
  EXPECT_THAT(advice("cafe"), HasSubstr("did you mean 'café'?"));
  EXPECT_THAT(advice("ocean"), testing::Not(HasSubstr("did you mean")));
}

TEST_F(WordQueries, ATextIsTheMeanOfItsWordsWeightedByRarity) {
  const VectorModel model = train(repeated("the oak the elm the\n", 200));
  const double the = 1e-3 / (1e-3 + 0.6);
  const double oak = 1e-3 / (1e-3 + 0.2);
  const std::vector<float> vector = model.infer("The OAK, unseen.");
  for (std::size_t d = 0; d < model.dim(); ++d)
    EXPECT_NEAR(vector[d], (the * model["the"][d] + oak * model["oak"][d]) / (the + oak), 1e-6);
  EXPECT_EQ(model.infer("unseen"), std::vector<float>(model.dim()));
  EXPECT_THAT(imported("oak 1 2\nElm 3 4\n").infer("(Oak),"), ElementsAre(1, 2));
}

TEST_F(WordQueries, ListedKeysAreExportedInTheListsOrder) {
  const Path list = folder.write("list", "elm,3\n\nyew\nOAK\nelm\n");
  imported("oak 1 2\nelm 3 4\nash 5 6\n")
      .export_to(folder / "out", "glove", {.keys = list}, collect(warnings));
  EXPECT_EQ(read_file(folder / "out"), "elm 3 4\nOAK 1 2\n");
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("'yew'")));
}

TEST_F(WordQueries, PhrasesAreTermsAndTheirPartsKeepTheirVectors) {
  options.phrases = true;
  for (const std::string grammar : {"how do i", "de la"}) {
    const VectorModel model = train(with_phrases("Credit card", grammar));
    EXPECT_EQ(model.account().phrases, 1);
    for (const char* key : {"credit_card", "credit", "card"})
      EXPECT_TRUE(model.is_trained(model.find(key).value()));
    EXPECT_THAT(model.tokenize("My CREDIT card, how do"),
                ElementsAre("my", "credit_card", "how", "do"));
  }
  options.min_count = 30;  // Just what the phrase and its parts would each have had alone.
  const VectorModel strict = train(with_phrases("credit card", "how do i"));
  EXPECT_TRUE(strict.find("credit_card") && strict.find("card"));
  options.phrase_threshold = 0.99;
  EXPECT_EQ(
      train(with_phrases("credit card", "how do i") + repeated("card\n", 9)).account().phrases, 0);
}

TEST_F(WordQueries, ASmallNewTextHardlyMovesOldWordsAlsoAcrossAStop) {
  options.dim = 16;
  const VectorModel old = train(planted_text(8, 10, 4000, 10));
  old.save(options.init = folder / "old");
  const std::string text = repeated("g0w0 g1w0 new g1w1 g0w0 g1w2\ng2w0 g2w1 g2w2 g3w0\n", 100);
  const VectorModel safe = train(text);
  EXPECT_GT(cosine(safe["g0w0"], old["g0w0"]), 0.95);
  EXPECT_THAT(safe.similar("new", 1)[0].key, testing::StartsWith("g1"));

  const Monitor stops = {.on_epoch = [](const Progress&, const auto&) { return false; }};
  train_words({folder / "text"}, options, {.output = folder / "new"}, stops);
  std::filesystem::remove(options.init);
  EXPECT_EQ(bytes_of(VectorModel(resume(folder / "new.checkpoint")).vectors()),
            bytes_of(safe.vectors()));

  old.save(options.init);
  options.init_rate = 1;
  EXPECT_LT(cosine(train(text)["g0w0"], old["g0w0"]), 0.9);
}

TEST_F(WordQueries, VectorsThatHaveLearnedNothingGetAWarning) {
  const std::string text = planted_text(1, 150, 300, 10);
  train(text);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("hardly told the words apart")));
  options.rate = 1e-6;
  train(text);
  EXPECT_THAT(warnings.back(), HasSubstr("raise --rate"));
}

TEST_F(WordQueries, AlignUndoesARotationAndFindsTheKeyThatChanged) {
  Random random(1, Stream::kTest);
  std::string first = "only 1 2 3\n";
  std::string second;
  for (int key = 0; key < 200; ++key) {
    const float x = random.uniform() - 0.5F;
    const float y = random.uniform() - 0.5F;
    const float z = random.uniform() - 0.5F;
    const float sign = key == 77 ? -1 : 1;
    first += fmt::format("k{} {} {} {}\n", key, x, y, z);
    second += fmt::format("k{} {} {} {}\n", key, sign * z, sign * (0.6 * x - 0.8 * y),
                          sign * (-0.8 * x - 0.6 * y));
  }
  const Alignment result = align(imported(first), imported(second), folder / "out", {.top = 2});
  EXPECT_EQ(result.shared, 200);
  EXPECT_NEAR(result.mean_cosine, 0.99, 1e-4);
  ASSERT_EQ(result.changed.size(), 2);
  EXPECT_EQ(result.changed[0].key, "k77");
  EXPECT_NEAR(result.changed[1].score, 1, 1e-4);
  EXPECT_THAT(VectorModel(folder / "out").vector("only"),
              testing::Pointwise(testing::FloatNear(1e-4F), {3.0F, -1.0F, -2.0F}));
  EXPECT_THAT(message_of<DataError>([&] { align(result.model, imported("k1 1 2\n")); }),
              HasSubstr("--dim"));
}

// One shared key fixes only one direction. The rotation must still keep all lengths and angles.
TEST_F(WordQueries, AlignTurnsSubwordsTooAndWarnsOfTooFewKeys) {
  options.subwords = true;
  options.dim = 3;
  const VectorModel model = train(planted_text(2, 5, 50, 10));
  const VectorModel turned =
      align(model, imported("g0w0 0 0 1\n"), {}, {}, collect(warnings)).model;
  EXPECT_THAT(warnings, testing::Contains(HasSubstr("share only 1")));
  EXPECT_NEAR(cosine(turned["g0w0"], std::vector<float>{0, 0, 1}), 1, 1e-5);
  EXPECT_NEAR(cosine(turned.vector("g1w1s"), turned["g0w2"]),
              cosine(model.vector("g1w1s"), model["g0w2"]), 1e-5);
}

}  // namespace
}  // namespace firth
