// Release 0.1.0 wrote the checkpoints tests/data/v1/mid-*, each in the second of three epochs with
// some of its blocks done. Never write them again, nor change the figures here.
#include <gtest/gtest.h>

#include <cstring>
#include <nlohmann/json.hpp>

#include "firth/firth.h"
#include "support/support.h"

namespace firth::released_checkpoints {

struct Stopped {
  const char* name;
  std::size_t blocks;
  std::size_t finished_blocks;
  // Of the same run unbroken. It follows from the blocks' random streams alone.
  std::uint64_t predictions;
};

// Names the case in the test's name.
std::ostream& operator<<(std::ostream& stream, const Stopped& stopped) {
  return stream << stopped.name;
}

constexpr Stopped kStopped[] = {
    // The usual block is 8,192 ids. The first text has 16,385, so longer blocks would make fewer
    // than three of it; the second has 16,384, so shorter ones would make more than two.
    {"words-sgd", 3, 2, 1'261'320},
    {"words-adagrad", 2, 1, 1'272'468},
    // Wide windows and many negatives shorten the blocks.
    {"words-deterministic", 16, 8, 3'114'459},  // CBOW, with a tree as well as negatives.
    {"docs", 5, 2, 2'447'303},                  // DM with AdaGrad.
    {"items", 12, 8, 38'291'891},               // Deterministic, with events held out.
    // Graphs, with blocks of the usual length.
    {"walks", 11, 8, 8'963'214},  // Deterministic node2vec, with edges held out.
    {"line", 10, 3, 1'440'000},   // Both orders.
};

// A file as docs/formats.md describes it, read without the library.
struct Contents {
  explicit Contents(const Path& path) {
    const std::string file = read_file(path);
    std::uint64_t length = 0;
    std::memcpy(&length, file.data(), sizeof length);
    const auto header = nlohmann::json::parse(file.substr(sizeof length, length));
    for (const auto& [name, entry] : header.items()) {
      if (name == "__metadata__") {
        for (const char* key : {"account", "epoch", "options"})
          metadata[key] = nlohmann::json::parse(entry.at(key).get<std::string>());
      } else if (name != "checksums") {
        const auto [first, last] = entry.at("data_offsets").get<std::array<std::size_t, 2>>();
        tensors[name] = {entry.at("dtype").dump() + entry.at("shape").dump(),
                         file.substr(sizeof length + length + first, last - first)};
      }
    }
    metadata["account"].erase("seconds");
  }

  struct Tensor {
    std::string type_and_shape;
    std::string bytes;
  };
  std::map<std::string, Tensor> tensors;
  nlohmann::json metadata;
};

class ReleasedCheckpoints : public testing::TestWithParam<Stopped> {
 protected:
  ReleasedCheckpoints() {
    for (const auto& file : std::filesystem::directory_iterator(Path(FIRTH_TEST_DATA) / "v1")) {
      if (file.path().filename().string().starts_with(checkpoint.filename().string()))
        std::filesystem::copy(file, folder.path());
    }
  }

  Folder folder;
  Path checkpoint = folder / ("mid-" + std::string(GetParam().name) + ".firth.checkpoint");
};

TEST_P(ReleasedCheckpoints, RowsAndStateAreRestoredExactly) {
  Contents stored(checkpoint);
  const std::string& done = stored.tensors.at("state.finished_blocks").bytes;
  ASSERT_EQ(done.size(), GetParam().blocks);
  ASSERT_EQ(std::ranges::count(done, 1), GetParam().finished_blocks);

  const Monitor stop_before_training = {.on_progress = [](const Progress& progress) {
    return progress.stage != Progress::Stage::kTraining;
  }};
  EXPECT_THROW(resume(checkpoint, {.checkpoint = folder / "again"}, stop_before_training),
               Interrupted);

  Contents again(folder / "again");
  for (const auto& [name, tensor] : stored.tensors) {
    EXPECT_EQ(again.tensors[name].type_and_shape, tensor.type_and_shape) << name;
    EXPECT_TRUE(again.tensors[name].bytes == tensor.bytes) << name;
  }
  for (const auto& change : nlohmann::json::diff(stored.metadata, again.metadata))
    EXPECT_EQ(change.at("op"), "add") << change;
}

TEST_P(ReleasedCheckpoints, EachRemainingBlockIsTrainedOnce) {
  const Account before = Model(checkpoint).account();
  for (const std::int64_t threads : {1, 3}) {
    const Account after =
        resume(checkpoint, {.threads = threads, .checkpoint = folder / "again"}).account();
    EXPECT_TRUE(after.finished);
    EXPECT_EQ(after.predictions, GetParam().predictions) << threads << " threads";
    ASSERT_EQ(after.loss.size(), 3);
    EXPECT_EQ(after.loss[0], before.loss.at(0));
  }
}

INSTANTIATE_TEST_SUITE_P(MidEpoch, ReleasedCheckpoints, testing::ValuesIn(kStopped));

}  // namespace firth::released_checkpoints
