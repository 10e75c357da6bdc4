// What a new kind of model may rely on: more tables, rows without keys, and an objective of its
// own.

#include "embed/vector_trainer.h"
#include "gpu/test_device.h"
#include "support/support.h"

namespace firth {
namespace {

// Block b uses row b of a third table.
class OneRowABlock final : public ExampleSource {
 public:
  std::size_t blocks() const override { return 20; }
  Range own_blocks() const override { return {0, 20}; }
  std::uint64_t tokens() const override { return 20; }
  void make_examples(ExampleBatch& batch, Random& /*random*/) const override {
    batch.further_rows = {{static_cast<Id>(batch.task.block)}};
  }
};

class AddsOne final : public Objective {
 public:
  void choose_outputs(ExampleBatch& /*batch*/, Random& /*random*/) const override {}
  double train(const ExampleBatch& /*batch*/, std::span<const LeasedRows> tables,
               Workspace& /*workspace*/) const override {
    return ++*tables[2].rows[tables[2].slots[0]];
  }
  double guessing_loss() const override { return 0; }
};

class OwnSpec : public testing::Test {
 protected:
  ModelSpec spec(bool deterministic) {
    const VectorOptions options = {
        .dim = 1, .negative = 1, .subsample = 0, .rate = 1, .optimizer = Optimizer::kSgd};
    ModelSpec made = word2vec_spec(corpus, {options, {.deterministic = deterministic}}, Group());
    made.examples = std::make_unique<OneRowABlock>();
    made.name = "tallies";
    return made;
  }

  OwnSpec() { corpus.vocabulary.add("oak", 1); }

  Folder folder;
  Corpus corpus = {.frequencies = {1}, .text = EncodedText(File::scratch(folder.path()))};
};

TEST_F(OwnSpec, TrainsAndSavesAThirdTableOfRowsWithoutKeys) {
  for (const bool deterministic : {false, true}) {
    ModelSpec own = spec(deterministic);
    own.tables.push_back({{{"tallies", 20}}});
    own.objective = std::make_unique<AddsOne>();
    VectorTrainer trainer(corpus, std::move(own), {.threads = 2});
    for (int epoch = 0; epoch < 3; ++epoch) trainer.train([] { return true; });
    const Communicator comm{Group()};
    StreamingGather gather(comm);
    const auto saved = save_model(trainer.draft(false, gather), {}, folder.path());
    EXPECT_EQ(copy_of(saved->view<float>("tallies").all()), std::vector(20, 3.0F));
  }
}

TEST_F(OwnSpec, IsRefusedOnAGpuIfItsExamplesHaveNoSupport) {
  const Resources resources = {.device = std::make_shared<TestDevice>()};
  EXPECT_THAT(
      message_of<OptionError>([&] { VectorTrainer(corpus, spec(false), resources).progress(); }),
      HasSubstr("--device cuda cannot train tallies"));
}

}  // namespace
}  // namespace firth
