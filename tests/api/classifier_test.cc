#include <fmt/format.h>

#include "support/support.h"

namespace firth {
namespace {

// Sorted by label. Half of a text's words are its label's own, and the others are common to all.
std::string labelled_groups(std::size_t first, std::size_t last, std::size_t each,
                            std::uint64_t seed = 1) {
  Random random(seed, Stream::kTest);
  std::string text;
  for (std::size_t line = first * each; line < last * each; ++line) {
    text += fmt::format("__label__g{}", line / each);
    for (int i = 0; i < 3; ++i)
      text += fmt::format(" g{}w{} any{}", line / each, random.below(8), random.below(30));
    text += '\n';
  }
  return text;
}

std::vector<float> probabilities_of(const Classifier& model, std::string_view text) {
  std::vector<float> all(model.labels());
  const auto lists = model.predict({&text, 1}, {.threshold = 0});
  for (const auto [label, probability] : lists[0]) all[label] = probability;
  return all;
}

class Classifiers : public testing::Test {
 protected:
  Classifiers() {
    options.buckets = 4096;
    options.epochs = 4;
  }

  Classifier train(const std::string& text, const RunOptions& run = {.threads = 2},
                   const Monitor& monitor = {}) {
    return train_classifier({folder.write("train", text)}, options, run, monitor);
  }
  double precision(const Classifier& model, std::size_t first = 0, std::size_t last = 5) const {
    return model.score({folder.write("test", labelled_groups(first, last, 20, 2))}).precision_at_1;
  }

  Folder folder;
  ClassifierOptions options;
  const Monitor stop_midway{
      .on_progress = [](const Progress& progress) { return progress.epochs_done < 1; }};
};

TEST_F(Classifiers, LearnAFileSortedByLabelInEveryShapeAndAtAnyRate) {
  for (int mode = 0; mode < 10; ++mode) {
    SCOPED_TRACE(mode);
    options.loss = mode % 5 == 1 || mode % 5 == 2 ? Loss::kOneVsAll : Loss::kSoftmax;
    options.dim = mode % 5 < 2 ? 0 : 19;
    options.hierarchical = mode % 5 == 4;
    options.fasttext = mode % 2 == 1;
    options.rate = mode < 5 ? std::nullopt : std::optional(100);
    const Classifier model = train(labelled_groups(0, 5, 50));
    EXPECT_GT(precision(model), mode < 5 ? 0.95 : 0.5);
    EXPECT_THAT(probabilities_of(model, "g1w1 any2"),
                testing::Each(AllOf(testing::Ge(0), testing::Le(1))));
  }
}

TEST_F(Classifiers, GiveSeveralLabelsToTextsThatHaveSeveral) {
  const Classifier model =
      train(repeated("__label__a __label__b oak elm\n__label__a oak\n__label__c cod\n", 80));
  const std::array<std::string_view, 2> texts = {"Oak, elm!", "__label__a cod"};
  const auto lists = model.predict(texts, {.threshold = 0.6});
  ASSERT_EQ(lists[0].size(), 2);
  EXPECT_EQ(lists[0][0].label + lists[0][1].label, 1);
  ASSERT_EQ(lists[1].size(), 1);
  EXPECT_EQ(model.label(lists[1][0].label), "c");
}

TEST_F(Classifiers, GiveProbabilitiesThatMatchTheNoiseInTheLabels) {
  options.deterministic = true;
  const Classifier model = train(repeated(
      repeated("__label__a oak\n__label__b cod\n", 4) + "__label__b oak\n__label__a cod\n", 400));
  EXPECT_NEAR(probabilities_of(model, "oak")[0], 0.8, 0.07);
  EXPECT_NEAR(probabilities_of(model, "zzz")[0], 0.5, 1e-6);
}

TEST_F(Classifiers, AreRepeatableAcrossThreadsAndAStop) {
  options.deterministic = options.hold_out = true;
  options.dim = 8;
  const Classifier whole = train(labelled_groups(0, 5, 50), {.threads = 1});
  EXPECT_THROW(
      train(labelled_groups(0, 5, 50), {.output = folder / "m", .threads = 3}, stop_midway),
      Interrupted);
  const Classifier resumed(resume(folder / "m.checkpoint", {.threads = 2}));
  EXPECT_EQ(probabilities_of(resumed, "g1w1 g2w2 any3"), probabilities_of(whole, "g1w1 g2w2 any3"));
  EXPECT_EQ(resumed.account().held_out, whole.account().held_out);
  EXPECT_EQ(whole.account().held_out.at("texts"), 25);
}

TEST_F(Classifiers, TrainOnRanksAndResumeOnOthers) {
  options.hold_out = true;
  const Path text = folder.write("train", labelled_groups(0, 5, 60));
  for (const Placement placement : {Placement::kAuto, Placement::kAdaptive}) {
    options.dim = placement == Placement::kAuto ? 0 : 16;
    const auto begin = [&](const Group& group) {
      firth::train(group, {text}, options,
                   {.output = folder / "m", .threads = 1, .placement = placement}, stop_midway);
    };
    EXPECT_THROW(Group::run_as_threads(3, begin), Interrupted);
    Group::run_as_threads(2, [&](const Group& group) { resume(group, folder / "m.checkpoint"); });
    const Classifier model(folder / "m");
    EXPECT_GT(precision(model), 0.95);
    EXPECT_EQ(model.account().records, 300);
    EXPECT_EQ(model.account().held_out.at("texts"), 30);
  }
}

TEST_F(Classifiers, TakeNewLabelsAndKeepTheOldOnes) {
  options.deterministic = true;
  for (const std::int64_t dim : {0, 64}) {
    options.dim = dim;
    options.init.clear();
    train(labelled_groups(0, 3, 50), {.output = folder / "old"});
    options.init = folder / "old";
    std::vector<std::string> warnings;
    const Classifier model = train(labelled_groups(2, 5, 60), {}, collect(warnings));
    EXPECT_EQ(model.labels(), 5);
    EXPECT_GT(precision(model, 2, 5), 0.95);
    EXPECT_GT(precision(model, 0, 2), 0.8);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("no text has 2 of the labels")));
  }
  options.dim = 7;
  EXPECT_THAT(message_of<OptionError>([&] { train("__label__a oak\n"); }),
              HasSubstr("--dim 7 differs from the 64"));
}

TEST_F(Classifiers, TakeOneNewLabelAndKeepTheirCalibration) {
  options.deterministic = true;
  const std::string noisy =
      repeated("__label__a oak\n__label__b cod\n", 4) + "__label__b oak\n__label__a cod\n";
  const auto odds_for_oak = [](const Classifier& model) {
    return probabilities_of(model, "oak")[0] / probabilities_of(model, "oak")[1];
  };
  const float before = odds_for_oak(train(repeated(noisy, 60), {.output = folder / "old"}));
  options.init = folder / "old";
  const Classifier model = train(repeated("__label__n zebra lion\n", 200));
  EXPECT_NEAR(odds_for_oak(model), before, 0.01);
  EXPECT_GT(probabilities_of(model, "zebra lion")[2], probabilities_of(model, "")[2] + 0.15);
}

TEST_F(Classifiers, LabelWordsThatOnlyTheirStartingVectorsKnow) {
  import_vectors(folder.write("v", "oak 1 0.1 0\nbirch 1 0 0.1\ncod -1 0.1 0\ntuna -1 0 0.1\n"),
                 folder / "vectors");
  options.init = folder / "vectors";
  const Classifier model = train(repeated("__label__a oak\n__label__b cod\n", 30));
  EXPECT_GT(probabilities_of(model, "birch")[0], 0.7);
  EXPECT_LT(probabilities_of(model, "tuna")[0], 0.3);
}

TEST_F(Classifiers, RefuseTheFiltersOfOtherModels) {
  options.stemmer = "english";
  EXPECT_THAT(message_of<OptionError>([&] { train("__label__a oak\n"); }),
              HasSubstr("does not take --stemmer"));
}

TEST_F(Classifiers, CountTheirHitsAndMisses) {
  const Classifier model = train(repeated("__label__a oak\n__label__a elm\n__label__b cod\n", 20));
  std::vector<std::string> warnings;
  const Path test = folder.write(
      "test", "__label__a oak\n__label__a cod\n__label__b __label__c cod\n__label__b cod\n");
  const ClassifierScores scores = model.score({test}, {}, collect(warnings));
  EXPECT_EQ(scores.precision_at_1, 0.75);
  EXPECT_EQ(scores.commonest_precision_at_1, 0.5);
  EXPECT_EQ(scores.overall.recall(), 0.6);
  ASSERT_EQ(scores.labels.size(), 3);
  EXPECT_EQ(std::pair(scores.labels[0].precision(), scores.labels[0].recall()),
            std::pair(1.0, 0.5));
  EXPECT_DOUBLE_EQ(scores.macro_f1, (2.0 / 3 + 0.8 + 0) / 3);
  ASSERT_EQ(scores.confusions.size(), 1);
  EXPECT_EQ(scores.confusions[0].given + scores.confusions[0].predicted, "ab");
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("1 label that the model lacks")));
}

TEST_F(Classifiers, OfFormatVersionTwoOpenAndResume) {
  std::filesystem::copy(Path(FIRTH_TEST_DATA) / "v2", folder.path());
  EXPECT_THAT(probabilities_of(Classifier(folder / "classifier.firth"), "oaken elm"),
              testing::Pointwise(testing::FloatNear(1e-5F),
                                 std::vector<float>{0.014603F, 0.900847F, 0.084549F}));
  EXPECT_EQ(resume(folder / "classifier.firth.checkpoint").account().loss.size(), 4);
}

}  // namespace
}  // namespace firth
