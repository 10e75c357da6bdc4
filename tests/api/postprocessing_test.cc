#include <cmath>
#include <numeric>
#include <sstream>

#include "base/hash.h"
#include "model/internals.h"
#include "model/vector_tables.h"
#include "support/support.h"

namespace firth {
namespace {

class Postprocessing : public testing::Test {
 protected:
  static constexpr std::size_t kDim = 12;

  Postprocessing() {
    options.dim = kDim;
    options.window = 2;
    options.epochs = 6;
    options.subsample = 0;
  }

  VectorModel train() { return train_words({text}, options, run); }
  VectorModel train_plain() {
    WordOptions plain = options;
    plain.postprocess = false;
    return train_words({text}, plain, run);
  }
  // Stops a run after its second epoch, and resumes it.
  VectorModel train_in_two_parts() {
    RunOptions stopping = run;
    stopping.checkpoint = folder / "checkpoint";
    const Monitor monitor{.on_progress = [](const Progress& now) { return now.epochs_done < 2; }};
    EXPECT_THROW(train_words({text}, options, stopping, monitor), Interrupted);
    return VectorModel(resume(stopping.checkpoint));
  }

  // Of every word against every output row, as docs/formats.md defines them.
  static std::vector<double> scores_of(const Model& model) {
    const ModelFile& file = file_of(model);
    std::vector<float> centre = stored_centre(file);
    centre.resize(vector_table(file).width());
    std::vector<double> scores;
    for (std::size_t word = 0; word < model.size(); ++word) {
      const auto vector = vector_table(file).row(word);
      for (std::size_t context = 0; context < model.size(); ++context) {
        const auto output = vector_table(file, kOutputTensor).row(context);
        scores.push_back(std::inner_product(vector.begin(), vector.end(), output.begin(), 0.0) +
                         std::inner_product(centre.begin(), centre.end(), output.begin(), 0.0));
      }
    }
    return scores;
  }
  static double relative_error(const std::vector<double>& found, const std::vector<double>& right) {
    double errors = 0;
    for (std::size_t i = 0; i < right.size(); ++i) errors += std::pow(found[i] - right[i], 2);
    return std::sqrt(errors / std::inner_product(right.begin(), right.end(), right.begin(), 0.0));
  }
  // The length of the mean vector, as a share of a typical vector's.
  static double mean_share(const VectorModel& model) {
    std::vector<double> sum(kDim);
    double squares = 0;
    for (std::size_t at = 0; const float value : model.vectors()) {
      sum[at++ % kDim] += value;
      squares += value * value;
    }
    return std::sqrt(std::inner_product(sum.begin(), sum.end(), sum.begin(), 0.0) / squares /
                     static_cast<double>(model.size()));
  }

  Folder folder;
  Path text = folder.write("text", planted_text(6, 10, 600, 10));
  WordOptions options;
  RunOptions run = {.threads = 1};
};

TEST_F(Postprocessing, CentresTheVectorsAndKeepsTheScores) {
  for (const WordMethod method : {WordMethod::kSkipgram, WordMethod::kCbow}) {
    options.method = method;
    const VectorModel plain = train_plain();
    const VectorModel model = train();
    EXPECT_EQ(model.account().loss, plain.account().loss);
    EXPECT_GT(mean_share(plain), 0.3);
    EXPECT_LT(mean_share(model), 0.03);
    EXPECT_GT(share_of_own_group(model), 0.99);
    EXPECT_LT(relative_error(scores_of(model), scores_of(plain)), 0.05);
    EXPECT_EQ(file_of(plain).version(), 1);
    EXPECT_EQ(file_of(model).version(), 2);
  }
}

TEST_F(Postprocessing, ResumingGivesTheBytesOfAnUnbrokenRunWithOrWithoutInit) {
  for (const char* const name : {"first", "second"}) {
    const VectorModel whole = train();
    const VectorModel resumed = train_in_two_parts();
    EXPECT_EQ(bytes_of(resumed.vectors()), bytes_of(whole.vectors())) << name;
    EXPECT_EQ(scores_of(resumed), scores_of(whole)) << name;
    whole.save(options.init = folder / name);
  }
}

TEST_F(Postprocessing, ARunThatTheFirstReleaseBeganEndsWithoutIt) {
  std::filesystem::copy(Path(FIRTH_TEST_DATA) / "v1", folder.path());
  const Model model = resume(folder / "mid-words-sgd.firth.checkpoint");
  EXPECT_FALSE(file_of(model).has(kCentreTensor));
}

TEST_F(Postprocessing, InitGoesOnFromTheSameLossWhateverTheOldModel) {
  const VectorModel plain = train_plain();
  plain.save(folder / "plain");
  train().save(folder / "centred");
  align(VectorModel(folder / "centred"), plain, folder / "aligned");
  options.rate = 1e-9;
  options.epochs = 1;
  options.init = folder / "plain";
  const double loss = train().account().loss[0];
  for (const char* const name : {"centred", "aligned"}) {
    options.init = folder / name;
    EXPECT_NEAR(train().account().loss[0], loss, 0.02) << name;
  }
}

TEST_F(Postprocessing, ItemsThatStartFromWordsPutTheCentreBack) {
  train_plain().save(folder / "plain");
  train().save(folder / "centred");
  std::string events = "user,item\n";
  std::istringstream words(read_file(text));
  std::size_t count = 0;
  for (std::string word; words >> word; ++count) events += fmt::format("{},{}\n", count / 10, word);
  const Path log = folder.write("events.csv", events);
  ItemOptions items;
  items.method = ItemMethod::kSkipgram;
  items.window = options.window;
  items.subsample = 0;
  items.rate = 1e-9;
  items.epochs = 1;
  const auto first_loss = [&](const char* name) {
    items.init = folder / name;
    return train_items({log}, items, run).account().loss[0];
  };
  EXPECT_NEAR(first_loss("centred"), first_loss("plain"), 0.02);
}

TEST_F(Postprocessing, InitMovesNeitherAbsentNorFrozenWords) {
  const VectorModel old = train();
  old.save(options.init = folder / "old");
  text = folder.write("more", planted_text(2, 12, 100, 10));
  for (const char* const generation : {"second", "third"}) {
    const VectorModel tuned = train();
    EXPECT_NE(bytes_of(tuned["g0w0"]), bytes_of(old["g0w0"]));
    for (const std::string& key : keys_of(old)) {
      if (key[1] < '2') continue;
      EXPECT_EQ(bytes_of(tuned[key]), bytes_of(old[key])) << key;
    }
    EXPECT_TRUE(tuned.similar("g1w11", 1)[0].key.starts_with("g1"));
    tuned.save(options.init = folder / generation);
  }
  options.init = folder / "old";
  options.init_rate = 0;
  EXPECT_EQ(bytes_of(train()["g0w0"]), bytes_of(old["g0w0"]));
}

TEST_F(Postprocessing, EveryPlacementGivesWhatOneProcessDoes) {
  // The rate is too low to move a row, so the ranks' order of work cannot matter.
  train().save(options.init = folder / "old");
  options.rate = 1e-12;
  options.epochs = 1;
  run.output = folder / "model";
  for (const bool postprocess : {false, true}) {
    options.postprocess = postprocess;
    run.placement = Placement::kAuto;
    const std::vector<double> alone = scores_of(train());
    for (int placement = 1; placement <= 5; ++placement) {
      run.placement = static_cast<Placement>(placement);
      Group::run_as_threads(2,
                            [&](const Group& group) { firth::train(group, {text}, options, run); });
      const VectorModel model(run.output);
      EXPECT_LT(relative_error(scores_of(model), alone), 1e-4) << placement;
      EXPECT_LT(mean_share(model), 0.03) << placement;
    }
  }
}

TEST_F(Postprocessing, FastTextsFileHoldsTheSameVectors) {
  const VectorModel model = train();
  model.export_to(folder / "model.bin", "fasttext");
  import_vectors(folder / "model.bin", folder / "imported");
  EXPECT_EQ(bytes_of(VectorModel(folder / "imported").vectors()), bytes_of(model.vectors()));
}

TEST_F(Postprocessing, IsLeftOutOrRefusedWhereItCannotWork) {
  options.epochs = 1;
  const auto is_postprocessed = [&] { return file_of(train()).has(kCentreTensor); };
  options.dim = 16;  // There are 60 words.
  EXPECT_FALSE(is_postprocessed());
  options.postprocess = true;
  EXPECT_TRUE(is_postprocessed());
  options.dim = kDim;
  for (bool* const obstacle : {&options.subwords, &options.hierarchical}) {
    *obstacle = true;
    options.postprocess = true;
    EXPECT_THAT(message_of<OptionError>([&] { train(); }), HasSubstr("--postprocess yes cannot"));
    options.postprocess.reset();
    EXPECT_FALSE(is_postprocessed());
    *obstacle = false;
  }
}

TEST_F(Postprocessing, DoesNotHideThatTrainingWasTooShort) {
  text = folder.write("noise", planted_text(1, 200, 600, 10));
  std::vector<std::string> warnings;
  EXPECT_LT(mean_share(train_words({text}, options, run, collect(warnings))), 0.1);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("hardly told the words apart")));
}

// Both are of a run with --init, whose text lacked "cod".
TEST_F(Postprocessing, TheKeptModelAndCheckpointStillOpen) {
  std::filesystem::copy(Path(FIRTH_TEST_DATA) / "v2", folder.path());
  const VectorModel model(folder / "centred-words.firth");
  model.verify();
  const VectorModel resumed(resume(folder / "centred-words.firth.checkpoint"));
  EXPECT_EQ(stored_centre(file_of(model)).size(), 3);
  EXPECT_EQ(stored_centre(file_of(resumed)), stored_centre(file_of(model)));
  EXPECT_EQ(file_of(resumed).version(), 2);
  EXPECT_EQ(bytes_of(resumed["cod"]), bytes_of(model["cod"]));
}

}  // namespace
}  // namespace firth
