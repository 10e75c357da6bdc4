#include <map>
#include <numeric>

#include "model/internals.h"
#include "model/topic_tables.h"
#include "support/support.h"
#include "topics/reference.h"

namespace firth {
namespace {

class TopicsOnRanks : public testing::Test {
 protected:
  TopicsOnRanks() {
    options.min_count = 1;
    options.topics = 4;
    options.sweeps = 12;
    run.threads = 2;
    run.output = folder / "model.firth";
  }

  TopicModel train(std::size_t ranks, const Monitor& monitor = {}) {
    Group::run_as_threads(
        ranks, [&](const Group& group) { firth::train(group, {text}, options, run, monitor); });
    return TopicModel(run.output);
  }

  static std::vector<Topic> assignments(const TopicModel& model) {
    return copy_of(TopicTables(file_of(model)).assignments());
  }

  // Recounts the assignments, and returns their likelihood per token.
  static double audit(const TopicModel& model) {
    const TopicTables tables(file_of(model));
    std::map<std::pair<Id, Topic>, std::int64_t> cells;
    std::vector<std::vector<Id>> texts;
    for (std::size_t d = 0; d < model.documents(); ++d) {
      texts.push_back(copy_of(tables.documents()[d]));
      for (std::size_t i = 0; i < texts[d].size(); ++i)
        ++cells[{texts[d][i], tables.assignments(d)[i]}];
    }
    std::map<std::pair<Id, Topic>, std::int64_t> stored;
    std::vector<std::uint64_t> totals(model.topics());
    for (Id word = 0; word < model.size(); ++word) {
      const auto [topics, counts] = tables.word(word);
      for (std::size_t i = 0; i < topics.size(); ++i)
        totals[topics[i]] += stored[{word, topics[i]}] = counts[i];
    }
    EXPECT_EQ(stored, cells);
    EXPECT_EQ(copy_of(tables.totals()), totals);
    const std::vector<Topic> state = assignments(model);
    return log_joint(texts, state, {copy_of(model.alpha()), model.beta()},
                     static_cast<double>(model.size())) /
           static_cast<double>(state.size());
  }

  static Monitor until(std::int64_t sweeps) {
    return {.on_progress = [=](const Progress& at) { return at.epochs_done < sweeps; }};
  }

  Folder folder;
  Path text = folder.write("text", "\n" + planted_text(4, 30, 100, 20) + "\n");
  TopicOptions options;
  RunOptions run;
};

TEST_F(TopicsOnRanks, EveryExchangeLeavesExactCountsAndATrueLikelihood) {
  run.keep_epochs = true;
  for (const auto& [ranks, topics, staleness] :
       {std::array{8, 4, 0}, {8, 200, 1}, {3, 4, 3}, {11, 150, 0}}) {
    SCOPED_TRACE(ranks);
    const Folder kept;
    run.output = kept / "m.firth";
    options.topics = topics;
    options.staleness = staleness > 0 ? std::optional(staleness) : std::nullopt;
    const TopicModel model = train(ranks);
    EXPECT_NEAR(model.account().log_likelihood.back(), audit(model), 1e-9);
    EXPECT_EQ(model.account().empty_records, 2);
    EXPECT_NE(model.alpha()[0], std::min(0.5, 5.0 / topics));  // Where it started.
    EXPECT_EQ(kept.names().size(), staleness == 3 ? 9 : 13);
    for (const std::string& name : kept.names()) audit(TopicModel(kept / name));
  }
}

TEST_F(TopicsOnRanks, PlantedTopicsAreRecoveredAcrossAChangeOfRanks) {
  options.sweeps = 60;
  EXPECT_THROW(train(3, until(5)), Interrupted);
  Group::run_as_threads(
      5, [&](const Group& group) { resume(group, folder / "model.firth.checkpoint"); });
  const TopicModel model(run.output);
  EXPECT_NEAR(model.account().log_likelihood.back(), audit(model), 1e-9);
  for (const TopicSummary& topic : model.summarize(5)) {
    for (const TopicWord& word : topic.frequent) EXPECT_EQ(word.key[1], topic.frequent[0].key[1]);
  }
}

TEST_F(TopicsOnRanks, InheritedCountsStayAlsoWithMoreRanksThanDocuments) {
  train(1).save(options.init = folder / "first");
  text = folder.write("more", "g0w1 fig yew\nfig\n");
  const TopicModel model = train(4);
  const auto totals = TopicTables(file_of(model)).totals();
  EXPECT_EQ(std::reduce(totals.begin(), totals.end()), 2004);
  EXPECT_EQ(model.documents(), 2);
}

TEST_F(TopicsOnRanks, DeterministicAssignmentsDependOnNeitherThreadsNorStops) {
  text = folder.write("long", planted_text(4, 300, 4000, 20));
  options.deterministic = true;
  options.sweeps = 4;
  for (const int topics : {5, 150}) {
    options.topics = topics;
    run.threads = 1;
    const std::vector<Topic> whole = assignments(train(1));
    run.threads = 2;
    EXPECT_THROW(train(1, until(2)), Interrupted);
    EXPECT_TRUE(assignments(TopicModel(
                    resume(folder / "model.firth.checkpoint", {.threads = 5}))) == whole);
  }
}

}  // namespace
}  // namespace firth
