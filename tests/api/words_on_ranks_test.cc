#include <cmath>
#include <numeric>

#include "base/hash.h"
#include "support/support.h"

namespace firth {
namespace {

class WordsOnRanks : public testing::Test {
 protected:
  WordsOnRanks() {
    options.min_count = 1;
    options.dim = 19;
    options.epochs = 5;
    run.threads = 1;
    run.output = folder / "model";
  }

  VectorModel train(const std::string& text, std::size_t ranks, const Monitor& monitor = {}) {
    const Path path = folder.write("text", text);
    Group::run_as_threads(ranks, [&](const Group& group) {
      EXPECT_EQ(firth::train(group, {path}, options, run, monitor).has_value(), group.rank() == 0);
    });
    return VectorModel(run.output);
  }

  // Mixes the placements with the methods, and passes on a number of ranks.
  void in_every_mode(const std::function<void(std::size_t)>& check) {
    for (int mode = 0; mode < 15; ++mode) {
      SCOPED_TRACE(mode);
      run.placement = static_cast<Placement>(1 + mode % 5);
      run.threads = 1 + mode / 10;
      options.method = mode % 2 == 0 ? WordMethod::kSkipgram : WordMethod::kCbow;
      options.optimizer = mode / 2 % 2 == 0 ? Optimizer::kSgd : Optimizer::kAdagrad;
      options.hierarchical = mode % 3 > 0;
      options.negative = mode % 3 == 1 ? 0 : 5;
      options.sampling = static_cast<Sampling>(mode % 5 == 4 ? 1 : mode / 5);
      check(2 + mode % 2);
    }
  }

  static void expect_planted_groups(const VectorModel& model) {
    for (std::size_t id = 0; id < model.size(); id += 7) {
      for (const Neighbour& near : model.similar(model.key(id), 9))
        EXPECT_EQ(near.key[1], model.key(id)[1]);
    }
    EXPECT_EQ(model.account().untrained, 0);
  }

  Folder folder;
  WordOptions options;
  RunOptions run;
  std::string planted = planted_text(8, 10, 24000, 10);
  std::string small = planted_text(8, 10, 2400, 10);  // Three blocks.
};

TEST_F(WordsOnRanks, EveryMethodRecoversPlantedGroupsInEveryPlacement) {
  options.window = 2;
  in_every_mode([&](std::size_t ranks) { expect_planted_groups(train(planted, ranks)); });
}

TEST_F(WordsOnRanks, EveryMethodDoesTheWorkOfOneProcessInEveryPlacement) {
  options.epochs = 2;
  options.window = 2;
  in_every_mode([&](std::size_t ranks) {
    const Account account = train(small, ranks).account();
    EXPECT_EQ(account.untrained, 0);
    EXPECT_EQ(account.predictions, train(small, 1).account().predictions);
  });
}

TEST_F(WordsOnRanks, AnInputTooSmallToShareIsWarnedOf) {
  options.epochs = 1;
  std::vector<std::string> warnings;
  train(planted, 3, collect(warnings));
  EXPECT_THAT(warnings, testing::IsEmpty());
  train(small, 3, collect(warnings));
  run.placement = Placement::kColumns;
  train(small, 3, collect(warnings));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("small for 3 ranks")));
}

TEST_F(WordsOnRanks, EveryPairIsSeenOncePerEpochAtAnyNumberOfRanks) {
  options.window = 1;
  options.subsample = 0;
  options.epochs = 2;
  for (const std::size_t length : {90, 30'000}) {
    for (const std::size_t ranks : {2, 8}) {
      const Account account =
          train(repeated("oak ", length) + "\na b\nc d\ne f\n", ranks).account();
      EXPECT_EQ(account.predictions, (length - 1 + 3) * 2 * 6 * 2);
      EXPECT_EQ(account.records, 4);
      EXPECT_EQ(account.ranks, ranks);
      EXPECT_EQ(account.placement, "replicate");
    }
  }
}

TEST_F(WordsOnRanks, MergingTenHotWordsDoesNotBlowUp) {
  const auto norm = [](const VectorModel& model) {
    const auto all = model.vectors();
    return std::sqrt(std::inner_product(all.begin(), all.end(), all.begin(), 0.0));
  };
  // A short text is one block, and only a long one has work for every rank.
  for (const auto& [lines, epochs] : {std::pair(3, 50), {200, 50}, {6000, 12}}) {
    SCOPED_TRACE(lines);
    options.epochs = epochs;
    options.subsample = 0;
    options.window = 2;
    const std::string text = planted_text(2, 5, lines, 10);
    const VectorModel alone = train(text, 1);
    for (const std::size_t ranks : {2, 8}) {
      SCOPED_TRACE(ranks);
      const VectorModel merged = train(text, ranks);
      EXPECT_NEAR(norm(merged) / norm(alone), 1, 0.3);
      EXPECT_NEAR(merged.account().loss.back() / alone.account().loss.back(), 1, 0.05);
    }
  }
}

TEST_F(WordsOnRanks, ARunGoesOnWithOtherRanksAndAnotherPlacement) {
  options.optimizer = Optimizer::kAdagrad;
  options.epochs = 4;
  const std::uint64_t predictions = train(planted, 1).account().predictions;
  const auto until = [](std::int64_t epochs) {
    return Monitor{.on_progress = [=](const Progress& at) { return at.epochs_done < epochs; }};
  };
  const auto go_on = [&](std::size_t ranks, Placement placement, std::int64_t epochs) {
    Group::run_as_threads(ranks, [&](const Group& group) {
      resume(group, folder / "model.checkpoint", {.placement = placement},
             group.rank() + 1 == ranks ? until(epochs) : Monitor());
    });
  };
  EXPECT_THROW(train(planted, 3, until(1)), Interrupted);
  EXPECT_THROW(go_on(2, Placement::kColumns, 2), Interrupted);
  EXPECT_THROW(go_on(1, Placement::kAuto, 3), Interrupted);
  go_on(4, Placement::kAdaptive, 5);
  const VectorModel model(run.output);
  EXPECT_EQ(model.account().predictions, predictions);
  expect_planted_groups(model);
}

TEST_F(WordsOnRanks, InheritedRowsArriveExactly) {
  const VectorModel first = train("oak elm ash", 1);
  first.save(options.init = folder / "first");
  for (const Placement placement :
       {Placement::kReplicate, Placement::kAdaptive, Placement::kColumns}) {
    run.placement = placement;
    const VectorModel second = train("oak fig yew", 3);
    EXPECT_EQ(second.size(), 5);
    EXPECT_EQ(bytes_of(second["elm"]), bytes_of(first["elm"]));
  }
}

TEST_F(WordsOnRanks, ColumnsWorkWithMoreRanksThanDimensions) {
  options.dim = 3;
  options.epochs = 1;
  run.placement = Placement::kColumns;
  const std::string text = planted_text(8, 10, 200, 10);
  const VectorModel alone = train(text, 1);
  EXPECT_THAT(copy_of(train(text, 5).vectors()),
              testing::Pointwise(testing::FloatNear(1e-4F), copy_of(alone.vectors())));
}

TEST_F(WordsOnRanks, ColumnsSurviveBurstsOfAFewWords) {
  options.epochs = 1;
  options.subsample = 0;
  std::string text;
  for (int line = 0; line < 400; ++line)
    text += repeated(fmt::format("a{0} b{0} a{0} c{0} ", line % 200), 10) + "\n";
  const double usual = train(text, 1).account().loss[0];
  run.placement = Placement::kColumns;
  EXPECT_LT(train(text, 2).account().loss[0], 1.2 * usual);
}

TEST_F(WordsOnRanks, AnErrorOnAnyRankEndsThemAll) {
  options.rate = 1e9;
  for (const Placement placement :
       {Placement::kReplicate, Placement::kAdaptive, Placement::kColumns}) {
    run.placement = placement;
    EXPECT_THAT(message_of<Error>([&] { train(planted, 4); }), HasSubstr("--rate"));
  }
  options.deterministic = true;
  EXPECT_THAT(message_of<OptionError>([&] { train(planted, 2); }), HasSubstr("one process"));
  EXPECT_THAT(folder.names(), ElementsAre("text"));
}

TEST_F(WordsOnRanks, DeterministicBytesDependOnNeitherThreadsNorStops) {
  options.deterministic = true;
  options.epochs = 4;
  options.window = 2;
  const std::string text = planted_text(8, 10, 8000, 10);
  for (const Optimizer optimizer : {Optimizer::kSgd, Optimizer::kAdagrad}) {
    options.optimizer = optimizer;
    run.threads = 1;
    const VectorModel whole = train(text, 1);
    expect_planted_groups(whole);
    run.threads = 3;
    EXPECT_THROW(train(text, 1, {.on_progress = [](auto& at) { return at.epochs_done < 2; }}),
                 Interrupted);
    const VectorModel resumed(resume(folder / "model.checkpoint", {.threads = 9}));
    EXPECT_TRUE(bytes_of(resumed.vectors()) == bytes_of(whole.vectors()));
    EXPECT_EQ(resumed.account().loss, whole.account().loss);
  }
}

}  // namespace
}  // namespace firth
