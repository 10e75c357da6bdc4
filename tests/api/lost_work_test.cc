// What goes wrong around a run must not cost its result.
#include "io/input.h"
#include "support/support.h"

namespace firth {
namespace {

class LostWork : public testing::Test {
 protected:
  LostWork() {
    options.dim = 4;
    options.epochs = 3;
  }

  static Monitor after_second_epoch(const std::function<void()>& act) {
    return {.on_epoch = [=](const Progress& progress, const auto&) {
      if (progress.epochs_done == 2) act();
      return true;
    }};
  }

  Folder folder;
  Folder other;
  Path text = other.write("text", planted_text(4, 20, 300, 10));
  WordOptions options;
};

TEST_F(LostWork, EncodedTextThatWasDeletedIsWrittenAgain) {
  const RunOptions run = {.checkpoint = folder / "c", .checkpoint_every = "1epoch"};
  train_words({text}, options, run, after_second_epoch([&] {
                ASSERT_THAT(folder.names().back(), testing::EndsWith(".ids"));
                std::filesystem::remove(folder / folder.names().back());
              }));
  EXPECT_TRUE(resume(folder / "c").account().finished);
}

TEST_F(LostWork, AModelWhoseFolderIsGoneIsSavedInTheScratchFolder) {
  std::filesystem::create_directory(other / "out");
  const RunOptions run = {.output = other / "out/m.firth", .scratch = folder.path()};
  const std::string message = message_of<FileError>([&] {
    train_words({text}, options, run,
                after_second_epoch([&] { std::filesystem::remove_all(other / "out"); }));
  });
  const Path rescued = folder / folder.names().at(0);
  EXPECT_THAT(message, AllOf(HasSubstr("cannot write"), HasSubstr(rescued.string())));
  EXPECT_TRUE(Model(rescued).account().finished);
}

TEST_F(LostWork, AFileThatShrinksWhileItIsReadIsAnError) {
  Input input(folder.write("in", repeated("oak elm\n", 50'000)));
  input.skip(input.peek(100).size());
  std::filesystem::resize_file(folder / "in", 100'000);
  EXPECT_THAT(message_of<FileError>([&] { input.peek(1 << 20); }), HasSubstr("cut short"));
}

TEST_F(LostWork, ACopyOutlivesItsFileBeingOverwritten) {
  const auto vectors = copy_of(train_words({text}, options, {.output = folder / "m"}).vectors());
  const VectorModel copy(load_copy(folder / "m"));
  std::filesystem::resize_file(folder / "m", 0);
  EXPECT_EQ(copy_of(copy.vectors()), vectors);
  EXPECT_TRUE(copy.find("G0W0"));
}

}  // namespace
}  // namespace firth
