#include <fmt/format.h>

#include <cmath>

#include "base/hash.h"
#include "model/fasttext_format.h"
#include "search/neighbours.h"
#include "support/support.h"

namespace firth {
namespace {

class SubwordModels : public testing::Test {
 protected:
  SubwordModels() {
    options.subwords = true;
    options.dim = 20;
    options.epochs = 10;
    options.buckets = 5000;
    options.deterministic = true;
  }

  // Each line has forms of one stem, in one of four scripts.
  Path stems(std::size_t lines = 800) const {
    const std::array roots = {"walk", "говор", "γραφ", "读书人"};
    const std::array endings = {"s", "ed", "ing", "er", "able", "ly"};
    Random random(1, Stream::kTest);
    std::string text;
    for (std::size_t token = 0; token < 10 * lines; ++token)
      text += fmt::format("{}{}{}", roots[token / 10 % 4], endings[random.below(6)],
                          token % 10 == 9 ? '\n' : ' ');
    return folder.write("stems", text);
  }

  VectorModel train(const RunOptions& run = {}, const Monitor& monitor = {}) {
    options.tokenizer = Tokenizer::kWhitespace;
    return train_words({stems()}, options, run, monitor);
  }

  static void expect_unseen_forms_near_their_stems(const VectorModel& model) {
    EXPECT_LT(std::ranges::max(model.vectors()),
              10);  // Words that share n-grams have not overshot.
    for (const std::string stem : {"walk", "говор", "γραφ", "读书人"}) {
      ASSERT_FALSE(model.find(stem + "ish"));
      for (const Neighbour& near : model.similar(stem + "ish", 6))
        EXPECT_THAT(near.key, testing::StartsWith(stem));
    }
  }

  std::string refusal(const std::string& bytes) const {
    return message_of<DataError>([&] { import_vectors(folder.write("bad.bin", bytes)); });
  }

  Folder folder;
  WordOptions options;
};

TEST_F(SubwordModels, PlaceUnseenWordsInAnyScriptByEveryMethod) {
  for (int mode = 0; mode < 5; ++mode) {
    SCOPED_TRACE(mode);
    options.method = mode == 1 ? WordMethod::kCbow : WordMethod::kSkipgram;
    options.optimizer = mode == 2 ? Optimizer::kAdagrad : Optimizer::kSgd;
    options.hierarchical = mode == 3;
    options.floret = mode == 4;
    expect_unseen_forms_near_their_stems(train());
  }
}

TEST_F(SubwordModels, KeepOnlyTheBucketsInUse) {
  options.buckets = 1'000'000'000;
  train({.output = folder / "model"});
  EXPECT_LT(std::filesystem::file_size(folder / "model"), 50'000);
}

TEST_F(SubwordModels, AreTheSameOnAnyThreadsAndAcrossAStop) {
  const VectorModel whole = train({.threads = 1});
  const Monitor stops = {
      .on_epoch = [](const Progress& progress, const auto&) { return progress.epochs_done < 3; }};
  train({.output = folder / "model", .threads = 3}, stops);
  const VectorModel resumed(resume(folder / "model.checkpoint"));
  EXPECT_EQ(bytes_of(resumed.vectors()), bytes_of(whole.vectors()));
  EXPECT_EQ(resumed.vector("walkish"), whole.vector("walkish"));
}

TEST_F(SubwordModels, TrainOnRanks) {
  options.deterministic = false;
  options.tokenizer = Tokenizer::kWhitespace;
  options.epochs = 2;
  const Path text = stems(8000);
  for (const Placement placement :
       {Placement::kReplicate, Placement::kAdaptive, Placement::kColumns}) {
    Group::run_as_threads(2, [&](const Group& group) {
      const auto model =
          firth::train(group, {text}, options, {.threads = 1, .placement = placement});
      if (model) expect_unseen_forms_near_their_stems(VectorModel(*model));
    });
  }
}

TEST_F(SubwordModels, PassTheirNgramsOnThroughInit) {
  const VectorModel old = train({.output = folder / "old"});
  WordOptions more;
  more.init = folder / "old";
  const Path text = folder.write("more", repeated("quiz jump vex\n", 20));
  const VectorModel model = train_words({text}, more);
  EXPECT_GT(cosine(model.vector("walkish"), old.vector("walkish")), 0.99);
  EXPECT_EQ(model.size(), old.size() + 3);
  more.max_n = 4;
  EXPECT_THAT(message_of<OptionError>([&] { train_words({text}, more); }),
              HasSubstr("--max-n 4 differs"));
}

TEST_F(SubwordModels, SurviveFasttextsFormat) {
  const VectorModel model = train();
  model.export_to(folder / "model.bin.gz", "fasttext");
  const VectorModel copy = import_vectors(folder / "model.bin.gz");
  EXPECT_EQ(keys_of(copy), keys_of(model));
  for (const char* word : {"walks", "γραφing", "говорish", "other"})
    EXPECT_THAT(copy.vector(word),
                testing::Pointwise(testing::FloatNear(1e-6F), model.vector(word)));
  EXPECT_THAT(message_of<OptionError>([&] { model.export_to(folder / "t", "floret"); }),
              HasSubstr("--floret"));
}

TEST_F(SubwordModels, DamagedAndForeignFasttextFilesAreRefusedByName) {
  options.buckets = 10;
  train().export_to(folder / "model.bin", "fasttext");
  const std::string sound = read_file(folder / "model.bin");
  for (std::size_t length = 4; length < sound.size(); length += 97)
    EXPECT_THAT(refusal(sound.substr(0, length)), HasSubstr("damaged fastText"));
  EXPECT_THAT(refusal(sound + "x"), HasSubstr("more bytes"));
  EXPECT_THAT(refusal(sound.substr(0, sound.size() - 4) + "\xFF\xFF\xFF\x7F"), HasSubstr("NaN"));
  EXPECT_THAT(refusal(sound.substr(8)), HasSubstr("before 2017"));
  const std::string floret_mode("\2\0\0\0\2\0\0\0", 8);
  EXPECT_THAT(refusal(std::string(sound).insert(offsetof(FasttextHeader, rate_update_interval),
                                                floret_mode)),
              HasSubstr("floret's .bin"));
  std::string classifier = sound;
  classifier[offsetof(FasttextHeader, model)] = FasttextHeader::kSupervised;
  EXPECT_THAT(refusal(classifier), HasSubstr("classifier"));
}

TEST_F(SubwordModels, OfFormatVersionTwoOpenAndResume) {
  std::filesystem::copy(Path(FIRTH_TEST_DATA) / "v2", folder.path());
  EXPECT_THAT(VectorModel(folder / "subwords.firth").vector("oaken"),
              testing::Pointwise(testing::FloatNear(1e-6F),
                                 std::vector<float>{-0.062404376F, -0.075539574F, -0.02237309F}));
  EXPECT_EQ(resume(folder / "subwords.firth.checkpoint").account().loss.size(), 4);
}

}  // namespace
}  // namespace firth
