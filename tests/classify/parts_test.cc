#include <cmath>
#include <mutex>

#include "classify/calibration.h"
#include "classify/label_clusters.h"
#include "classify/labelled_blocks.h"
#include "corpus/record_shuffle.h"
#include "support/support.h"

namespace firth {
namespace {

// Record n has n % 7 + 1 copies of n.
std::vector<Id> numbered_record(Id number) {
  std::vector<Id> record(number % 7 + 1, number);
  record.push_back(kEndOfRecord);
  return record;
}

TEST(RecordShuffles, KeepEveryRecordWholeAcrossPilesAndRanks) {
  const Folder folder;
  std::mutex mutex;
  std::vector<Id> seen;
  Group::run_as_threads(3, [&](const Group& group) {
    const Communicator comm(group);
    RecordShuffle shuffle(3000, 1, folder.path(), comm, 200);
    for (Id number = 0; number < 600 && comm.rank() < 2; ++number) {
      if ((number < 500) == (comm.rank() == 0)) shuffle.add(numbered_record(number));
    }
    std::vector<Id> own;
    shuffle.finish([&](std::span<const Id> record) {
      EXPECT_EQ(copy_of(record), numbered_record(record[0]));
      own.push_back(record[0]);
    });
    EXPECT_NEAR(own.size(), 200, 50);
    EXPECT_GT(
        std::ranges::max(std::span(own).first(20)) - std::ranges::min(std::span(own).first(20)),
        300);
    const std::scoped_lock lock(mutex);
    seen.insert(seen.end(), own.begin(), own.end());
  });
  std::ranges::sort(seen);
  EXPECT_EQ(seen.size(), 600);
  EXPECT_EQ(std::ranges::adjacent_find(seen), seen.end());
}

TEST(LabelledTextBlocks, HoldEachTextOnce) {
  const Folder folder;
  for (const Id records : {1, 30, 700}) {
    std::vector<Id> all(records == 700 ? 2000 : 0, 5);  // The first text spans many blocks.
    for (Id number = 0; number < records; ++number)
      std::ranges::copy(numbered_record(number), std::back_inserter(all));
    const Corpus corpus{
        .text = EncodedText(File::open(folder.write("ids", bytes_of(std::span(all))))),
        .records = records};
    const LabelledBlocks blocks(corpus);
    std::vector<Id> joined;
    std::vector<Id> ids;
    for (std::size_t block = 0; block < blocks.size(); ++block) {
      blocks.load(block, ids);
      EXPECT_TRUE(ids.empty() || ids.back() == kEndOfRecord);
      joined.insert(joined.end(), ids.begin(), ids.end());
    }
    EXPECT_EQ(joined, all);
  }
}

TEST(LabelTrees, PutLabelsWithTheSameWordsTogether) {
  const Folder folder;
  Vocabulary words;
  Vocabulary labels;
  std::vector<Id> ids;
  for (Id n = 0; n < 8; ++n) {
    words.add(std::to_string(n), 1);
    labels.add(std::to_string(n), 1);
    ids.insert(ids.end(), {8 + n, n % 2, n % 2, 2 + n % 4, kEndOfRecord});
  }
  const Corpus corpus{
      .vocabulary = words,
      .text = EncodedText(File::open(folder.write("ids", bytes_of(std::span(ids))))),
      .records = 8,
      .labels = labels};
  const LabelTree tree = cluster_labels(corpus, std::vector(8, 1.0F), Group());
  std::array<std::vector<Id>, 8> paths;
  for (Id label = 0; label < 8; ++label)
    tree.walk(label, [&](Id output, bool) { paths[label].push_back(output); });
  for (Id label = 0; label < 8; ++label) {
    EXPECT_EQ(paths[label], paths[(label + 4) % 8]);
    EXPECT_EQ(paths[label][1], paths[(label + 2) % 8][1]);
  }
  EXPECT_FALSE(LabelTree::of({{0, 1}, {0, 3}}));
}

TEST(Calibrations, FindThePlantedScaleAndShift) {
  for (const bool softmax : {true, false}) {
    const Calibration planted = {0.4F, softmax ? 0 : -1.0F};
    Calibrator calibrator({.one_vs_all = !softmax});
    Random random(1, Stream::kTest);
    for (int text = 0; text < 4000; ++text) {
      std::array scores = {12 * random.uniform() - 6, 0.0F};
      const bool first =
          random.uniform() * (1 + std::exp(-planted.scale * scores[0] - planted.shift)) < 1;
      const std::uint32_t target = first ? 0 : 1;
      calibrator.add({.scores = std::span(scores).first(softmax ? 2 : 1),
                      .softmax = softmax,
                      .targets = {&target, 1}});
    }
    const Calibration found = calibrator.fit(Communicator(Group()));
    EXPECT_NEAR(found.scale, planted.scale, 0.04);
    EXPECT_NEAR(found.shift, planted.shift, 0.12);
  }
}

}  // namespace
}  // namespace firth
