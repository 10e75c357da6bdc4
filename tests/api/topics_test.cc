#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <sstream>

#include "support/support.h"

namespace firth {
namespace {

class Topics : public testing::Test {
 protected:
  Topics() {
    options.min_count = 1;
    options.topics = 3;
    options.sweeps = 20;
    run.threads = 2;
  }
  TopicModel train(const std::string& text, const Monitor& monitor = {}) {
    return train_topics({folder.write("text", text)}, options, run, monitor);
  }
  std::string exported(const Model& model, const char* format) {
    model.export_to(folder / "out", format);
    return read_file(folder / "out");
  }

  Folder folder;
  TopicOptions options;
  RunOptions run;
};

// Documents drawn from LDA by Polya's urn. Topic k is uniform over the words "gkw0" to "gkw19".
std::string lda_text(const std::vector<double>& alpha, std::size_t documents,
                     std::uint64_t seed = 1) {
  Random random(seed, Stream::kTest);
  std::string text;
  for (std::size_t d = 0; d < documents; ++d) {
    std::vector<double> weights = alpha;
    for (int token = 0; token < 40; ++token) {
      double point = random.uniform() * std::reduce(weights.begin(), weights.end());
      std::size_t k = 0;
      while (k + 1 < weights.size() && point >= weights[k]) point -= weights[k++];
      ++weights[k];
      text += fmt::format("g{}w{} ", k, random.below(20));
    }
    text += '\n';
  }
  return text;
}

TEST_F(Topics, PlantedTopicsAndAPlantedAlphaAreRecovered) {
  const std::vector alpha = {0.1, 0.25, 0.6};
  options.sweeps = 200;
  options.max_doc_share = 1;
  const TopicModel model = train(lda_text(alpha, 4000));
  std::set<char> groups;
  const auto summaries = model.summarize(20);
  for (std::size_t k = 0; k < 3; ++k) {
    const char group = summaries[k].frequent[0].key[1];
    groups.insert(group);
    for (const TopicWord& word : summaries[k].distinctive) EXPECT_EQ(word.key[1], group);
    EXPECT_NEAR(model.alpha()[k] / alpha[group - '0'], 1, 0.15);
    EXPECT_NEAR(summaries[k].share, alpha[group - '0'] / 0.95, 0.04);
    EXPECT_GT(model.infer(repeated(summaries[k].frequent[0].key + " ", 30)).of_topic[k], 0.95);
  }
  EXPECT_EQ(groups.size(), 3);
  EXPECT_GT(model.account().log_likelihood.back(), model.account().log_likelihood.front() + 0.5);
  EXPECT_EQ(model.account().traced_sweeps.size(), 21);

  // Knowing each token's topic would leave 20 choices, and ignoring the document about 48.
  const double perplexity =
      model.score({folder.write("held", lda_text(alpha, 200, 2))}).perplexity.value_or(0);
  EXPECT_THAT(perplexity, AllOf(testing::Gt(28), testing::Lt(35)));
}

TEST_F(Topics, TheSparseSamplerFindsPureTopicsToo) {
  options.topics = 400;
  options.sweeps = 60;
  options.fixed_priors = true;
  const TopicModel model = train(planted_text(10, 10, 500, 40));
  EXPECT_EQ(model.beta(), 0.01);
  EXPECT_EQ(model.alpha()[399], 5.0 / 400);
  double pure = 0;
  for (const TopicSummary& topic : model.summarize(100)) {
    for (const TopicWord& word : topic.frequent)
      pure += word.key[1] == topic.frequent[0].key[1] ? topic.share * word.probability : 0;
  }
  EXPECT_GT(pure, 0.9);
}

TEST_F(Topics, EveryDocumentKeepsItsRowAndEmptyOnesAreFlagged) {
  const TopicModel model = train("oak elm\n\nThe and of\ncod eel\n");
  ASSERT_EQ(model.documents(), 4);
  for (std::size_t d = 0; d < 4; ++d) EXPECT_EQ(model.document(d).empty, d == 1 || d == 2);
  EXPECT_EQ(model.account().empty_records, 2);
  EXPECT_THAT(model.account().dropped, ElementsAre(Pair("stop_words", 3)));
  EXPECT_THAT(exported(model, "assignments"),
              testing::MatchesRegex("[0-2] [0-2]\n\n\n[0-2] [0-2]\n"));
  EXPECT_THAT(
      exported(model, "doc-topics"),
      testing::MatchesRegex("id,empty,topic_0,topic_1,topic_2\n1,0,.*\n2,1,.*\n3,1,.*\n4,0,.*\n"));
}

TEST_F(Topics, WordsInMostDocumentsAreDropped) {
  const std::string text = repeated("news oak oak\nnews elm\n\n", 50);
  EXPECT_THAT(train(text).account().dropped, ElementsAre(Pair("max_doc_share", 100)));
  options.tokenizer = Tokenizer::kWhitespace;
  EXPECT_THAT(train(text + "the").account().dropped, IsEmpty());
  options.max_doc_share = 0.1;
  EXPECT_THAT(message_of<DataError>([&] { train(text); }), HasSubstr("--max-doc-share"));
}

TEST_F(Topics, SmallProportionsDoNotVanish) {
  for (const int topics : {1, 150, 10'000}) {
    options.topics = topics;
    const TopicModel model = train("oak");
    for (const Proportions& found : {model.document(0), model.infer("oak")}) {
      EXPECT_EQ(found.of_topic.size(), topics);
      EXPECT_GT(std::ranges::min(found.of_topic), 0);
      EXPECT_NEAR(std::reduce(found.of_topic.begin(), found.of_topic.end()), 1, 1e-9);
    }
  }
}

TEST_F(Topics, InferenceDependsOnlyOnTheText) {
  const TopicModel model = train(planted_text(3, 10, 90, 10));
  const auto rows = [&](const std::string& text, int threads) {
    model.infer_to({folder.write("new", text)}, folder / "out", {.threads = threads});
    std::istringstream table(read_file(folder / "out"));
    std::vector<std::string> found;
    for (std::string line; std::getline(table, line);) found.push_back(line.substr(line.find(',')));
    return found;
  };
  const auto batch = rows("g0w1 G1W2\ng2w2\ng0w1, g1w2!\nunheard words\n", 3);
  ASSERT_EQ(batch.size(), 5);
  EXPECT_EQ(batch[1], batch[3]);
  EXPECT_EQ(batch[1], rows("g0w1 g1w2", 1)[1]);
  EXPECT_THAT(batch[4], testing::StartsWith(",1,"));
  EXPECT_TRUE(model.infer("unheard").empty);
}

TEST_F(Topics, CoherenceIsFiniteWhenTheTextsLackAWord) {
  options.topics = 1;
  const TopicScores scores =
      train("oak oak oak elm elm ash").score({folder.write("held", "oak elm\noak\ncod\n")});
  // Of three pairs, two have "ash". "oak" is in two of three documents, and "elm" in one of those.
  EXPECT_NEAR(scores.topics[0].npmi, (std::log(1.5) / std::log(3) - 2) / 3, 1e-9);
  EXPECT_NEAR(scores.topics[0].umass, (std::log(0.5) + 2 * std::log(1e-12)) / 3, 1e-9);
  EXPECT_EQ(scores.topics[0].missing_words, 1);
  EXPECT_EQ(scores.tokens_known, 3);
}

TEST_F(Topics, AResumedRunMatchesAnUnbrokenOne) {
  const std::string text = planted_text(4, 50, 1000, 40);
  run.output = folder / "model";
  for (const int topics : {5, 400}) {
    options.topics = topics;
    const std::string whole = exported(train(text), "mallet-state");
    const Monitor stop{
        .on_progress = [](const Progress& progress) { return progress.epochs_done < 13; }};
    EXPECT_THAT(message_of<Interrupted>([&] { train(text, stop); }), HasSubstr("firth resume"));
    EXPECT_TRUE(exported(resume(folder / "model.checkpoint"), "mallet-state") == whole);
  }
}

// A text starts from one sample from 262,144 tokens on, and from two from four times as many.
TEST_F(Topics, ALargeTextHasItsTopicsAfterOneSweep) {
  options.sweeps = 1;
  options.topics = 4;
  const auto first_likelihood = [&](std::size_t documents) {
    return train(planted_text(4, 50, documents, 100)).account().log_likelihood.at(0);
  };
  // Each document has 50 words to choose from, and the whole text 200.
  EXPECT_LT(first_likelihood(2'600), -std::log(200));
  for (const std::size_t documents : {2'700, 10'500})
    EXPECT_GT(first_likelihood(documents), -std::log(200));
}

TEST_F(Topics, AStartFromASampleRepeatsOnAnyThreadsAndAcrossAStop) {
  const std::string text = planted_text(4, 50, 2'700, 100);
  options.deterministic = true;
  options.sweeps = 8;  // The first two are smoothed.
  const std::string whole = exported(train(text), "assignments");

  run.threads = 5;
  run.output = folder / "model";
  const auto stop_after = [&](std::int64_t sweeps) {
    const Monitor stop{.on_progress = [=](const Progress& progress) {
      return progress.stage != Progress::Stage::kSampling || progress.epochs_done < sweeps;
    }};
    return message_of<Interrupted>([&] { train(text, stop); });
  };
  EXPECT_EQ(stop_after(0), "stopped before the first sweep");
  EXPECT_THAT(stop_after(1), HasSubstr("firth resume"));
  EXPECT_TRUE(exported(resume(folder / "model.checkpoint"), "assignments") == whole);
}

TEST_F(Topics, InitKeepsOldWordsAndTopicNumbers) {
  options.stop_words = folder.write("stop", "cod");
  train("oak elm ash").save(options.init = folder / "old");
  options.topics.reset();
  options.stop_words.clear();
  EXPECT_THAT(keys_of(train("oak fig yew cod")), ElementsAre("oak", "elm", "ash", "fig", "yew"));

  options = {{.min_count = 1}, {}, 3, 100};
  const TopicModel old = train(planted_text(3, 10, 90, 20));
  old.save(options.init = folder / "old");
  const TopicModel model = train(repeated("g1w1 g1w2 g1w3 fresh\n", 20));
  const auto best = [](const Proportions& found) {
    return std::ranges::max_element(found.of_topic) - found.of_topic.begin();
  };
  EXPECT_EQ(best(model.infer("fresh fresh")), best(old.infer("g1w1 g1w2")));
  EXPECT_EQ(best(model.infer("g2w1 g2w2")), best(old.infer("g2w1 g2w2")));
  EXPECT_EQ(model.documents(), 20);
  EXPECT_EQ(copy_of(model.alpha()), copy_of(old.alpha()));
  run.output = options.init;
  EXPECT_THAT(message_of<OptionError>([&] { train("oak"); }), HasSubstr("would replace"));
}

}  // namespace
}  // namespace firth
