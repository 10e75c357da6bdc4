#include <fmt/format.h>

#include "base/hash.h"
#include "model/internals.h"
#include "search/approximate_search.h"
#include "search/exact_search.h"
#include "support/support.h"

namespace firth {
namespace {

// The index is made directly, since `Searcher` would not make one for so few keys.
class ApproximateSearch : public testing::Test {
 protected:
  static constexpr std::size_t kKeys = 2400;
  static constexpr std::size_t kTop = 5;

  // Key `id` has the same vector as key `id % distinct`, which is uniform in a cube.
  void make_model(std::size_t dim, std::size_t distinct = kKeys) {
    std::string file = fmt::format("{} {}\n", kKeys, dim);
    std::vector<float> row(dim);
    for (Id id = 0; id < kKeys; ++id) {
      Random random(1, Stream::kTest, id % distinct);
      for (float& value : row) value = random.uniform() - 0.5F;
      file += fmt::format("{} {}\n", id, bytes_of(std::span(row)));
      if (id % 3 == 0) questions.push_back({.plus = {id}});
    }
    model = import_vectors(Folder().write("in", file));
  }

  KeyRows keys() const { return {file_of(model.value()), biases, among}; }

  ApproximateAnswers search(double recall, std::size_t threads = 3) {
    const KeyRows rows = keys();
    return search_approximately(rows, InvertedFile(rows, 40, threads), questions, kTop, recall,
                                threads, progress);
  }

  // Every answer must be allowed, and have the score that exact search gives it.
  double true_recall(const Answers& answers) {
    const Answers exact = search_exactly(keys(), questions, kTop, 1, progress);
    double hits = 0;
    for (std::size_t q = 0; q < questions.size(); ++q) {
      EXPECT_EQ(answers[q].size(), kTop);
      EXPECT_TRUE(std::ranges::is_sorted(answers[q], better));
      for (const Match& match : answers[q]) {
        EXPECT_TRUE(among.has(match.id) && keys().may_answer(questions[q], match.id));
        const auto same = std::ranges::find(exact[q], match.id, &Match::id);
        if (same == exact[q].end()) continue;
        EXPECT_EQ(same->score, match.score);
        ++hits;
      }
    }
    return hits / static_cast<double>(kTop * questions.size());
  }

  static std::vector<Id> ids_in(const Answers& answers) {
    std::vector<Id> ids;
    for (const auto& matches : answers)
      std::ranges::transform(matches, std::back_inserter(ids), &Match::id);
    return ids;
  }

  std::optional<VectorModel> model;
  std::vector<float> biases;
  Among among = {kKeys};
  std::vector<Question> questions;
  ProgressCounter progress = {Progress::Stage::kSearching, 0};
};

TEST_F(ApproximateSearch, ReachesTheRecallThatIsAskedForAndEstimatesIt) {
  make_model(12);
  const ApproximateAnswers loose = search(0.8);
  const ApproximateAnswers tight = search(0.95);
  EXPECT_THAT(true_recall(loose.answers),
              AllOf(testing::Ge(0.8), testing::DoubleNear(loose.recall, 0.02)));
  EXPECT_THAT(true_recall(tight.answers),
              AllOf(testing::Ge(0.95), testing::DoubleNear(tight.recall, 0.02)));
  EXPECT_LT(loose.recall, 0.95);
  EXPECT_LT(tight.recall, 1);
}

TEST_F(ApproximateSearch, TakesDotProductsWithBiasesAndLeavesOutWhatIsUnwanted) {
  make_model(8);
  std::vector<Id> allowed;
  for (Id id = 0; id < kKeys; ++id) {
    biases.push_back(static_cast<float>(id % 97) / 200);
    if (id % 5 != 0) allowed.push_back(id);
  }
  among = {allowed.size(), allowed};
  for (Question& question : questions) {
    const auto row = model.value().vectors().subspan(std::size_t{8} * question.plus[0], 8);
    question = {.offset = copy_of(row)};
  }
  // A user has already had just the items that would suit them best.
  for (std::size_t q = 0; const auto& best : search_exactly(keys(), questions, 12, 1, progress)) {
    questions[q].unwanted = ids_in({best});
    std::ranges::sort(questions[q++].unwanted);
  }
  const ApproximateAnswers found = search(0.95);
  EXPECT_LT(found.recall, 1);
  EXPECT_GE(true_recall(found.answers), 0.95);
}

TEST_F(ApproximateSearch, BreaksTiesAlikeOnAnyNumberOfThreads) {
  make_model(12, kKeys / 4);
  const Answers alone = search(0.9, 1).answers;
  EXPECT_EQ(ids_in(search(0.9, 4).answers), ids_in(alone));
  EXPECT_GE(true_recall(alone), 0.9);
}

TEST_F(ApproximateSearch, IsExactWhereVectorsHaveNoStructureToUse) {
  make_model(100);
  const ApproximateAnswers found = search(0.95);
  EXPECT_EQ(found.recall, 1);
  EXPECT_EQ(true_recall(found.answers), 1);
}

TEST_F(ApproximateSearch, FillsItsListsWhenAllVectorsAreEqual) {
  make_model(3, 1);
  EXPECT_EQ(true_recall(search(0.95).answers), 1);
}

}  // namespace
}  // namespace firth
