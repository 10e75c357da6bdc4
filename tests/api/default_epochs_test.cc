#include "support/support.h"

namespace firth {
namespace {

template <class Options>
Options by_size() {
  Options options;
  options.epochs = VectorOptions::kEpochsBySize;
  return options;
}

class DefaultEpochs : public testing::Test {
 protected:
  // What a run would take on a text of so many tokens. It is stopped before it trains.
  std::int64_t epochs_for(const ModelOptions& options, std::size_t tokens) const {
    std::int64_t epochs = 0;
    const Monitor monitor{.on_progress = [&](const Progress& progress) {
      epochs = progress.epochs;
      return epochs == 0;
    }};
    const Path text = folder.write("text", repeated(repeated("a b ", 50) + "\n", tokens / 100));
    EXPECT_THROW(train(Group(), {text}, options, {}, monitor), Interrupted);
    return epochs;
  }

  Folder folder;
};

TEST_F(DefaultEpochs, RiseWithTheRootOfTheShortfallUpToTenfold) {
  EXPECT_EQ(epochs_for(by_size<WordOptions>(), 400'000), 25);
  EXPECT_EQ(epochs_for(by_size<WordOptions>(), 100), 50);
  EXPECT_EQ(epochs_for(by_size<DocOptions>(), 40'000), 100);
  EXPECT_EQ(epochs_for(by_size<DocOptions>(), 100), 200);
}

TEST_F(DefaultEpochs, YieldToAGivenNumberEvenTheUsualOne) {
  WordOptions options;
  options.epochs = 5;
  EXPECT_EQ(epochs_for(options, 100), 5);
  options.epochs = 0;
  EXPECT_THAT(message_of<OptionError>([&] { train_words({folder / "text"}, options); }),
              HasSubstr("--epochs"));
}

TEST_F(DefaultEpochs, CountTheTextOfTheInitModel) {
  WordOptions options;
  options.vocab = folder.write("vocab", "a 30000000\nb 20000000\n");
  options.epochs = 1;
  train_words({folder.write("old", "a b a b")}, options, {.output = folder / "old.firth"});
  auto further = by_size<WordOptions>();
  further.init = folder / "old.firth";
  EXPECT_EQ(epochs_for(further, 100), 5);
}

TEST_F(DefaultEpochs, AreInTheAccountAndTheForecast) {
  const Path text = folder.write("text", repeated("oak elm ", 5));
  const Account account = train_words({text}, by_size<WordOptions>(), {.threads = 1}).account();
  EXPECT_EQ(account.epochs, 50);
  EXPECT_EQ(account.loss.size(), 50);
  EXPECT_EQ(dry_run(Group(), {text}, by_size<WordOptions>(), {.threads = 1}).account.epochs, 50);
}

TEST_F(DefaultEpochs, StayTheReleasedNumbersInTheOptionsOfCpp) {
  EXPECT_EQ(WordOptions().epochs, 5);
  EXPECT_EQ(DocOptions().epochs, 20);
  const Path edges = folder.write("edges", "a b\nb c\n");
  EXPECT_THAT(message_of<OptionError>([&] { train_graph({edges}, by_size<GraphOptions>()); }),
              HasSubstr("--epochs"));
}

}  // namespace
}  // namespace firth
