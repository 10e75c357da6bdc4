#include "base/hash.h"
#include "options/interval.h"
#include "support/support.h"

namespace firth {
namespace {

class Resume : public testing::Test {
 protected:
  Resume() {
    options.dim = 10;
    options.epochs = 4;
    run.threads = 1;
    run.output = folder / "model";
  }

  std::string stop_after(std::int64_t epochs) {
    const Monitor monitor{
        .on_progress = [=](const Progress& progress) { return progress.epochs_done < epochs; }};
    return message_of<Interrupted>([&] { train_words({text}, options, run, monitor); });
  }
  std::string refusal() {
    return message_of<Error>([&] { resume(checkpoint); });
  }
  Path encoded_text() const { return folder / folder.names().at(1); }

  Folder folder;
  Path text = folder.write("text", planted_text(4, 20, 1000, 10));
  Path checkpoint = folder / "model.checkpoint";
  WordOptions options;
  RunOptions run;
};

TEST_F(Resume, ReachesTheSameBytesAsAnUnbrokenRun) {
  for (const Optimizer optimizer : {Optimizer::kSgd, Optimizer::kAdagrad}) {
    options.optimizer = optimizer;
    options.hierarchical = true;
    options.negative = 2;
    const VectorModel whole = train_words({text}, options, run);
    const std::string previous = read_file(run.output);
    EXPECT_THAT(stop_after(2), HasSubstr("firth resume " + checkpoint.string()));
    EXPECT_TRUE(read_file(run.output) == previous);
    EXPECT_FALSE(Model(checkpoint).account().finished);

    resume(checkpoint);
    const VectorModel resumed(run.output);
    EXPECT_EQ(bytes_of(resumed.vectors()), bytes_of(whole.vectors()));
    EXPECT_EQ(resumed.account().loss, whole.account().loss);
    EXPECT_EQ(resumed.account().predictions, whole.account().predictions);
  }
}

TEST_F(Resume, RefusesChangedDataButNotATouchedOrMissingInput) {
  stop_after(1);
  std::string bytes = read_file(text);
  const auto later = std::filesystem::last_write_time(text) + std::chrono::seconds(5);
  std::filesystem::last_write_time(text, later);
  EXPECT_TRUE(resume(checkpoint).account().finished);
  bytes[1] = '9';
  std::filesystem::last_write_time(folder.write("text", bytes), later);
  EXPECT_THAT(refusal(), HasSubstr("text has changed"));
  std::filesystem::remove(text);
  EXPECT_TRUE(resume(checkpoint, {.threads = 3}).account().finished);

  std::filesystem::remove(run.output);
  bytes = read_file(encoded_text());
  bytes[0] ^= 1;
  folder.write(encoded_text().filename(), bytes);
  EXPECT_THAT(refusal(), HasSubstr(".ids has changed"));
  std::filesystem::remove(encoded_text());
  EXPECT_THAT(refusal(), HasSubstr("needs its encoded text"));
}

TEST_F(Resume, ANewRunReplacesTheOldCheckpointAndItsText) {
  stop_after(1);
  const Path old_text = encoded_text();
  folder.write("text", planted_text(3, 20, 100, 10));
  stop_after(1);
  EXPECT_EQ(folder.names().size(), 3);
  EXPECT_NE(encoded_text(), old_text);
  EXPECT_EQ(resume(checkpoint).size(), 60);
}

TEST_F(Resume, ACopiedFolderIsResumedInItsNewPlace) {
  stop_after(1);
  const Folder other;
  std::filesystem::copy(folder.path(), other.path());
  resume(other / "model.checkpoint");
  EXPECT_TRUE(Model(other / "model").account().finished);
  EXPECT_TRUE(Model(other / "model.checkpoint").account().finished);
  EXPECT_FALSE(exists(run.output));

  std::vector<std::string> warnings;
  train_words({text}, options, run, collect(warnings));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("will replace the unfinished one")));
}

TEST_F(Resume, AStopThatCannotKeepACheckpointKeepsTheModel) {
  std::filesystem::create_directory(folder / "gone");
  run.checkpoint = folder / "gone/checkpoint";
  const auto stop = [&](const Progress& progress) {
    return progress.epochs_done == 0 || std::filesystem::remove_all(folder / "gone") == 0;
  };
  EXPECT_THAT(
      message_of<Interrupted>([&] { train_words({text}, options, run, {.on_progress = stop}); }),
      HasSubstr("model.unfinished"));
  EXPECT_EQ(Model(folder / "model.unfinished").account().loss.size(), 1);
}

TEST_F(Resume, KeepsEpochsAndPeriodicCheckpoints) {
  run.output = folder / "m.firth";
  run.keep_epochs = true;
  run.checkpoint = checkpoint;
  run.checkpoint_every = "2epochs";
  std::map<std::int64_t, std::size_t> saved;  // The epochs in the checkpoint as each epoch ends.
  const auto watch = [&](const Progress& progress) {
    saved.emplace(progress.epochs_done,
                  exists(checkpoint) ? Model(checkpoint).account().loss.size() : 0);
    return true;
  };
  const VectorModel model = train_words({text}, options, run, {.on_progress = watch});
  EXPECT_THAT(saved, ElementsAre(Pair(0, 0), Pair(1, 0), Pair(2, 0), Pair(3, 2), Pair(4, 2)));
  EXPECT_EQ(Model(folder / "m.epoch1.firth").account().loss.size(), 1);
  EXPECT_EQ(bytes_of(VectorModel(folder / "m.epoch4.firth").vectors()), bytes_of(model.vectors()));
  EXPECT_EQ(bytes_of(VectorModel(resume(checkpoint)).vectors()), bytes_of(model.vectors()));
  EXPECT_THAT(message_of<DataError>([&] { resume(run.output); }), HasSubstr("--init"));
}

TEST(Interval, ReadsTimesAsPeopleWriteThem) {
  EXPECT_EQ(parse_interval("t", "90s", false).seconds, 90);
  EXPECT_EQ(parse_interval("t", "1h30m", false).seconds, 5400);
  EXPECT_EQ(parse_interval("t", "1.5 Hours", false).seconds, 5400);
  EXPECT_EQ(parse_interval("t", "1epoch", true).epochs, 1);
  for (const char* bad : {"10", "0s", "-1m", "m", "1epoch", "1h30"}) {
    EXPECT_THAT(message_of<OptionError>([&] { parse_interval("t", bad, false); }), HasSubstr(bad));
  }
}

}  // namespace
}  // namespace firth
