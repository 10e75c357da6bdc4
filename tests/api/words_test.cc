#include <algorithm>
#include <cmath>

#include "base/hash.h"
#include "support/support.h"

namespace firth {
namespace {

class Words : public testing::Test {
 protected:
  Words() {
    options.min_count = 1;
    options.dim = 19;
    options.epochs = 5;
    run.threads = 1;
  }
  VectorModel train(const std::string& text) {
    return train_words({folder.write("text", text)}, options, run, collect(warnings));
  }

  Folder folder;
  WordOptions options;
  RunOptions run;
  std::vector<std::string> warnings;
};

TEST_F(Words, EveryMethodRecoversPlantedGroups) {
  const std::string text = planted_text(8, 10, 800, 10);
  run.threads = 2;
  for (int mode = 0; mode < 12; ++mode) {
    SCOPED_TRACE(mode);
    options.method = mode % 2 == 0 ? WordMethod::kSkipgram : WordMethod::kCbow;
    options.optimizer = mode / 2 % 2 == 0 ? Optimizer::kSgd : Optimizer::kAdagrad;
    options.hierarchical = mode >= 4;
    options.negative = mode / 4 == 1 ? 0 : 5;
    const VectorModel model = train(text);
    for (std::size_t id = 0; id < model.size(); id += 7) {
      for (const Neighbour& near : model.similar(model.key(id), 9))
        EXPECT_EQ(near.key[1], model.key(id)[1]);
    }
    ASSERT_EQ(model.account().loss.size(), 5);
    EXPECT_LT(model.account().loss.back(), model.account().loss.front());
  }
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Words, TheTailOfALongLineIsTrained) {
  const std::string text = repeated("oak elm ", 5000) + repeated("fig yew ", 20);
  const VectorModel trained = train(text);
  options.rate = 1e-12;
  const VectorModel unmoved = train(text);
  EXPECT_GT(std::abs(trained["fig"][0] - unmoved["fig"][0]), 1e-3);
  EXPECT_EQ(trained.account().untrained, 0);
}

TEST_F(Words, EveryPairIsSeenOncePerEpochAtAnyThreadCount) {
  options.window = 1;
  options.subsample = 0;
  options.epochs = 2;
  for (const std::size_t length : {90, 30'000}) {
    for (const int threads : {1, 2, 8}) {
      run.threads = threads;
      const Account account = train(repeated("oak ", length) + "\na b\nc d\ne f\n").account();
      EXPECT_EQ(account.predictions, (length - 1 + 3) * 2 * 6 * 2);
      EXPECT_EQ(account.records, 4);
    }
  }
}

TEST_F(Words, OneThreadAndOneSeedGiveTheSameVectors) {
  const std::string text = planted_text(2, 10, 100, 10);
  const VectorModel first = train(text);
  EXPECT_EQ(bytes_of(train(text).vectors()), bytes_of(first.vectors()));
  options.seed = 2;
  EXPECT_NE(bytes_of(train(text).vectors()), bytes_of(first.vectors()));
}

TEST_F(Words, BadSettingsAreRefusedBeforeTheInputIsOpened) {
  const auto refusal = [&] {
    return message_of<Error>([&] { train_words({folder / "absent"}, options, run); });
  };
  EXPECT_THAT(refusal(), HasSubstr("absent"));
  run.output = folder / "no/model";
  EXPECT_THAT(refusal(), HasSubstr("no/model"));
  run.output = folder / "./absent";
  EXPECT_THAT(refusal(), HasSubstr("would replace"));
  run.max_time = "10";
  EXPECT_THAT(refusal(), HasSubstr("--max-time"));
  run.threads = -1;
  EXPECT_THAT(refusal(), HasSubstr("--threads"));
  options.negative = 0;
  EXPECT_THAT(refusal(), HasSubstr("--negative 0"));
}

TEST_F(Words, DivergenceNamesTheRateAndWritesNothing) {
  options.rate = 1e6;
  options.subsample = 0;
  run.output = folder / "model";
  EXPECT_THAT(message_of<Error>([&] { train(repeated("up down ", 500)); }), HasSubstr("--rate"));
  EXPECT_THAT(folder.names(), ElementsAre("text"));
  options.optimizer = Optimizer::kAdagrad;  // Its steps are bounded, so it stays finite.
  train(planted_text(2, 10, 100, 10));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("--rate 1000000 is too high")));
}

TEST_F(Words, FastTextsLabelsInTheTextGetAWarning) {
  train(repeated("__label__tree oak elm ash\n", 5));
  EXPECT_THAT(warnings, Contains(HasSubstr("labels such as '__label__tree' are trained as words")));
}

TEST_F(Words, AnUntrainedWordIsCountedFlaggedAndNeverANeighbour) {
  const VectorModel model = train("oak elm ash\nalone\n");
  EXPECT_EQ(model.account().untrained, 1);
  EXPECT_FALSE(model.is_trained(3));
  EXPECT_EQ(model.similar("oak").size(), 2);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("untrained")));
  EXPECT_EQ(model.score_pairs(folder.write("pairs", "oak elm 1\noak alone 2\n")).covered, 1);
  EXPECT_THAT(message_of<DataError>([&] { train("oak\nelm\n"); }),
              HasSubstr("nothing was trained"));
}

TEST_F(Words, InitKeepsOldWordsAndAddsNewOnes) {
  for (const bool hierarchical : {false, true}) {
    options.hierarchical = hierarchical;
    options.init.clear();
    options.dim = 7;
    const VectorModel old = train("elm oak ash");
    old.save(options.init = folder / "old");
    options.dim.reset();
    const VectorModel model = train("oak fig yew");
    EXPECT_THAT(keys_of(model), ElementsAre("oak", "elm", "ash", "fig", "yew"));
    EXPECT_EQ(model.count(0), 2);
    EXPECT_EQ(bytes_of(model["elm"]), bytes_of(old["elm"]));
    EXPECT_NE(bytes_of(model["oak"]), bytes_of(old["oak"]));
    EXPECT_EQ(model.account().untrained, 0);
  }
  options.dim = 8;
  EXPECT_THAT(message_of<OptionError>([&] { train("oak"); }), HasSubstr("--dim 8"));
}

TEST_F(Words, InitWarnsOfKeysThatFoldedTextCannotReach) {
  import_vectors(folder.write("vectors", "2 2\noak 1 0\nParis 0 1\n"),
                 options.init = folder / "m.epoch2.firth");
  options.dim.reset();
  train("Paris oak");
  EXPECT_THAT(warnings, testing::Contains(HasSubstr("'Paris' will not be trained")));
  run = {.output = folder / "m.firth", .keep_epochs = true};
  EXPECT_THAT(message_of<OptionError>([&] { train("oak elm"); }), HasSubstr("would replace"));
}

TEST_F(Words, InitGoesOnFromTheOldLoss) {
  const std::string text = planted_text(8, 10, 400, 10);
  for (const bool hierarchical : {false, true}) {
    options.hierarchical = hierarchical;
    options.init.clear();
    const VectorModel old = train(text);
    old.save(options.init = folder / "old");
    options.rate = 0.001;
    EXPECT_NEAR(train(text).account().loss.front(), old.account().loss.back(), 0.1);
    options.rate.reset();
  }
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Words, CountsBeyondThirtyTwoBitsSurviveTheFile) {
  options.min_count.reset();
  options.vocab = folder.write("vocab", "oak 5000000000\nelm 3\n");
  train("oak elm").save(folder / "model");
  const Model model(folder / "model");
  EXPECT_EQ(model.count(0), 5'000'000'000);
  EXPECT_EQ(model.count(1), 3);
}

TEST_F(Words, AWrittenVocabularyGivesTheSameModel) {
  const std::string text = planted_text(2, 30, 20, 10) + "\"odd, 1,5 #tag ; 7\n#tag \"odd,";
  options.tokenizer = Tokenizer::kWhitespace;
  options.min_count = 2;
  const VectorModel counted = train(text);
  write_vocabulary({folder / "text"}, folder / "vocab", options);
  options.vocab = folder / "vocab";
  const VectorModel given = train(text);
  EXPECT_EQ(keys_of(given), keys_of(counted));
  EXPECT_EQ(bytes_of(given.vectors()), bytes_of(counted.vectors()));
}

}  // namespace
}  // namespace firth
