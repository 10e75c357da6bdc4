#include <map>
#include <numeric>
#include <sstream>

#include "model/internals.h"
#include "model/stored_guides.h"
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
    const auto [names, seeds, design] = stored_guides(tables);
    Matrix<float> coefficients(design.all_rows(), model.topics());
    for (std::size_t i = 0; i < tables.coefficients().size(); ++i)
      coefficients[i / model.topics()][i % model.topics()] = tables.coefficients()[i];
    const Priors priors = {copy_of(model.alpha()),
                           model.beta(),
                           {coefficients.data(), design.covariates.size(), design.rows,
                            design.values, design.profile_of}};
    return log_joint(texts, state, priors, static_cast<double>(model.size()), seeds) /
           static_cast<double>(state.size());
  }

  static Monitor until(std::int64_t sweeps) {
    return {.on_progress = [=](const Progress& at) { return at.epochs_done < sweeps; }};
  }

  // The planted text as a table, with seeds for two groups and two covariates.
  void guide() {
    std::string table = "group,size,text\n";
    std::istringstream lines(planted_text(4, 30, 100, 20));
    for (std::string line; std::getline(lines, line);)
      table += fmt::format("{},{},{}\n", line.substr(0, 2), table.size() % 7, line);
    text = folder.write("table.csv", table);
    options.covariates = {"group", "size"};
    options.seed_words = folder.write("seeds", "three: g3w0 g3w1\none: g1w2\n");
  }

  Folder folder;
  Path text = folder.write("text", "\n" + planted_text(4, 30, 100, 20) + "\n");
  TopicOptions options;
  RunOptions run;
};

TEST_F(TopicsOnRanks, EveryExchangeLeavesExactCountsAndATrueLikelihood) {
  run.keep_epochs = true;
  for (const auto& [ranks, topics, staleness] :
       {std::array{8, 4, 0}, {8, 300, 1}, {3, 4, 3}, {11, 230, 0}}) {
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

TEST_F(TopicsOnRanks, RanksStartFromASampleTogetherAndFromItsSeeds) {
  text = folder.write("large", planted_text(4, 30, 2'700, 100));
  options.seed_words = folder.write("seeds", "three: g3w0 g3w1\none: g1w2\n");
  options.topics = 8;
  options.sweeps = 1;
  const TopicModel model = train(3);
  EXPECT_NEAR(model.account().log_likelihood.back(), audit(model), 1e-6);
  EXPECT_GT(model.account().log_likelihood.back(), -std::log(120));  // There are 120 words.
  for (const auto& [topic, group] : {std::pair(0, "g3w"), {1, "g1w"}}) {
    const std::vector<TopicSummary> summaries = model.summarize(3);
    for (const TopicWord& word : summaries[topic].frequent) EXPECT_THAT(word.key, HasSubstr(group));
  }
}

TEST_F(TopicsOnRanks, SeedsAndCovariatesKeepExactCountsAcrossStopsAndRanks) {
  guide();
  for (const int topics : {4, 230}) {
    options.topics = topics;
    EXPECT_THROW(train(3, until(5)), Interrupted);
    Group::run_as_threads(
        2, [&](const Group& group) { resume(group, folder / "model.firth.checkpoint"); });
    const TopicModel model(run.output);
    EXPECT_NEAR(model.account().log_likelihood.back(), audit(model), 1e-6);
    Group::run_as_threads(4, [&](const Group& group) { resume_topics(group, run.output, 15); });
    const TopicModel further(run.output);
    EXPECT_EQ(further.account().sweeps, 15);
    EXPECT_NEAR(further.account().log_likelihood.back(), audit(further), 1e-6);
    EXPECT_EQ(further.names()[1], "one");
    EXPECT_THAT(further.summarize(1)[0].frequent[0].key, HasSubstr("g3w"));
  }
}

TEST_F(TopicsOnRanks, AFinishedRunGoesOnAsIfItHadNotStopped) {
  guide();
  options.deterministic = options.hold_out = true;
  options.sweeps = 220;
  const TopicModel whole = train(1);
  options.sweeps = 200;
  train(1);
  EXPECT_THAT(message_of<OptionError>([&] { resume_topics(run.output, 200); }),
              HasSubstr("has had 200"));
  const TopicModel further = resume_topics(run.output, 220);
  EXPECT_EQ(assignments(further), assignments(whole));
  EXPECT_EQ(further.account().log_likelihood, whole.account().log_likelihood);
  EXPECT_EQ(further.account().held_out, whole.account().held_out);
}

TEST_F(TopicsOnRanks, RanksHoldOutTheSameTokens) {
  options.hold_out = true;
  options.sweeps = 40;
  const TopicModel alone = train(1);
  const TopicModel shared = train(3);
  audit(shared);
  const auto held_out = [](const Model& model) {
    return copy_of(file_of(model).view<Id>(kHeldOutTensor).all());
  };
  EXPECT_EQ(held_out(shared), held_out(alone));
  EXPECT_EQ(shared.count(0), alone.count(0));
  EXPECT_NEAR(shared.account().held_out.at("perplexity"), alone.account().held_out.at("perplexity"),
              10);
}

TEST_F(TopicsOnRanks, ARunEndsOnceItsLikelihoodIsLevel) {
  options.until_level = true;
  std::vector<std::string> warnings;
  train(1, collect(warnings));
  EXPECT_THAT(warnings, testing::Contains(HasSubstr("not level after 12 sweeps")));
  options.sweeps = 5000;
  run.checkpoint_every = "1h";
  const Account account = train(2).account();
  EXPECT_TRUE(account.finished);
  EXPECT_THAT(account.sweeps, AllOf(testing::Ge(140), testing::Lt(500)));
  EXPECT_EQ(resume(folder / "model.firth.checkpoint").account().sweeps, account.sweeps);
}

TEST_F(TopicsOnRanks, RanksCleanAsOneProcessDoes) {
  text = folder.write("mail", repeated("Subject: oak 42 x elm ann@oak.example\n", 5) +
                                  repeated("cod, eel\n", 9) + "yew yew\n");
  options.min_docs = 2;
  options.min_length = 2;
  for (const std::size_t ranks : {1, 3}) {
    const TopicModel model = train(ranks);
    EXPECT_THAT(keys_of(model), ElementsAre("cod", "eel", "oak", "elm"));
    EXPECT_THAT(model.account().dropped, ElementsAre(Pair("encoded", 15), Pair("min_docs", 2),
                                                     Pair("min_length", 5), Pair("numbers", 5)));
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
