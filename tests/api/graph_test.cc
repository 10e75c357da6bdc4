#include <numeric>

#include "support/support.h"

namespace firth {
namespace {

using testing::Contains;
using testing::UnorderedElementsAre;

class Graphs : public testing::Test {
 protected:
  Graphs() {
    options.dim = 16;
    options.walks = 10;
    options.walk_length = 10;
  }

  VectorModel train(const std::string& edges) {
    return train_graph({folder.write("edges", edges)}, options, {.threads = 1}, collect(warnings));
  }

  void use_line(Order order) {
    options.method = GraphMethod::kLine;
    options.order = order;
    options.walks = options.walk_length = std::nullopt;
  }

  Folder folder;
  GraphOptions options;
  std::vector<std::string> warnings;
};

TEST_F(Graphs, EveryMethodRecoversPlantedCommunities) {
  const std::string edges = planted_edges(4, 25, 600);
  EXPECT_GT(share_of_own_group(train(edges)), 0.95);
  options.method = GraphMethod::kNode2vec;
  options.q = 2;
  options.hierarchical = true;
  EXPECT_GT(share_of_own_group(train(edges)), 0.95);
  options.q.reset();
  options.hierarchical = false;
  for (const Order order : {Order::kFirst, Order::kSecond, Order::kBoth}) {
    use_line(order);
    EXPECT_GT(share_of_own_group(train(edges)), 0.9) << static_cast<int>(order);
  }
}

TEST_F(Graphs, BothOrdersAreNormalisedAndJoinedWithoutUntrainedHalves) {
  use_line(Order::kBoth);
  options.directed = true;
  const VectorModel model = train("a b\nb c\n");
  const auto length = [](std::span<const float> half) {
    return std::inner_product(half.begin(), half.end(), half.begin(), 0.0);
  };
  EXPECT_NEAR(length(model["a"].first(8)), 1, 1e-5);
  EXPECT_NEAR(length(model["a"].last(8)), 1, 1e-5);
  EXPECT_NEAR(length(model["c"].first(8)), 1, 1e-5);
  EXPECT_EQ(length(model["c"].last(8)), 0);
  options.dim = 7;
  EXPECT_THAT(message_of<OptionError>([&] { train("a b"); }), HasSubstr("even"));
}

TEST_F(Graphs, TheAccountCountsWhatIsOdd) {
  options.directed = options.weighted = true;
  const VectorModel model = train("5 6 1\n6 7 2\n5 6 3\n8 8 1\n5 9 0\n");
  EXPECT_THAT(keys_of(model), UnorderedElementsAre("5", "6", "7", "8", "9"));
  EXPECT_THAT(model.account().graph,
              ElementsAre(Pair("dead_ends", 1), Pair("duplicates", 1), Pair("edges", 2),
                          Pair("isolated", 2), Pair("nodes", 5), Pair("self_loops", 1)));
  EXPECT_THAT(model.account().dropped, ElementsAre(Pair("zero_weight", 1)));
  EXPECT_EQ(model.account().untrained, 2);
  EXPECT_TRUE(model.is_trained(*model.find("7")));
  EXPECT_FALSE(model.is_trained(*model.find("8")));
  for (const std::string weight : {"-1", "nan", "", "heavy"}) {
    EXPECT_THAT(message_of<DataError>([&] { train("a b 1\na c " + weight + "\n"); }),
                HasSubstr("line 2"));
  }
}

TEST_F(Graphs, EdgeListsAsToolsSaveThemGiveOneModel) {
  options.weighted = true;
  const VectorModel clean = train("1 2 2.5\n2 3 1\n3 4 1\n1 3 1\n");
  for (const char* saved :
       {"# Directed graph\n# FromNodeId\tToNodeId\n1\t2\t2.5\n2\t3\t1\n3\t4\t1\n1\t3\t1",
        "% sym\n1  2 2.5\r\n\r\n2 3 1\r\n3 4 1\r\n1 3 1\r\n",
        "\uFEFFSource,Target,Type,Weight\n1,2,U,2.5\n2,3,U,1\n,,,\n3,4,U,1\n\"1\",3,U,1\n",
        "My graph\nTO;FROM;weight\n2;1;2,5\n3;2;1\n4;3;1\n3;1;1\n",
        "1 2 2.5\n% part2\n2 3 1\n#\n3 4 1\n1 3 1\n%",
        "1 2 {\"kind\": 7, \"Weight\": 2.5}\n2 3 {}\n3 4 {}\n1 3 {}\n",
        "a,b,w\n1,2,2.5\n2,3,1\n3,4,1\n1,3,1\n",
        "1 2 {'kind': 'x', 'weight': 2.5}\n2 3 {}\n3 4 {}\n1 3 {'weight': 1}\n"}) {
    EXPECT_EQ(copy_of(train(saved).vectors()), copy_of(clean.vectors())) << saved;
  }
  EXPECT_THAT(warnings, Contains(HasSubstr("2 edges have no weight")));
  options.weighted = false;
  EXPECT_THAT(keys_of(train("a b\nb #c\n#c d,e\n")), UnorderedElementsAre("a", "b", "#c", "d,e"));
  warnings.clear();
  const VectorModel cities = train("Source,Target\n\"Oslo, NO\",Bergen,7\n");
  EXPECT_THAT(keys_of(cities), ElementsAre("Oslo, NO", "Bergen"));
  EXPECT_FALSE(cities.find("BERGEN"));
  EXPECT_THAT(warnings, Contains(HasSubstr("--weighted")));
}

TEST_F(Graphs, HeldOutEdgesAreNotTrainedOnButPredicted) {
  options.hold_out = true;
  const Account account = train(planted_edges(8, 12, 900)).account();
  EXPECT_EQ(account.held_out.at("edges"), (account.graph.at("edges") + 9) / 10);
  EXPECT_GT(account.held_out.at("auc"), 0.9);
  EXPECT_GT(account.held_out.at("common_neighbours_auc"), 0.9);
  // In a graph without structure, only a leak could predict them.
  options.dim = 64;
  options.walks = 40;
  options.window = 1;
  EXPECT_NEAR(train(planted_edges(1, 300, 1500)).account().held_out.at("auc"), 0.5, 0.12);
}

TEST_F(Graphs, AHoldOutThatTheStartMayHaveSeenIsPointedOut) {
  const std::string edges = planted_edges(2, 10, 60);
  options.init = folder / "old";
  GraphOptions first = options;
  first.init.clear();
  train_graph({folder.write("all", edges)}, first, {.output = options.init});
  options.hold_out = true;
  train(edges);
  EXPECT_THAT(warnings, Contains(HasSubstr("too high")));
}

TEST_F(Graphs, FlagsOfAnotherMethodAreRefused) {
  options.q = 2;
  EXPECT_THAT(message_of<OptionError>([&] { train("a b"); }), HasSubstr("--method node2vec"));
  options.q.reset();
  options.method = GraphMethod::kLine;
  EXPECT_THAT(message_of<OptionError>([&] { train("a b"); }), HasSubstr("--walks"));
}

TEST_F(Graphs, LineRelocatesTheRowsOfCommunities) {
  use_line(Order::kSecond);
  options.edge_samples = 400'000;
  const Path edges = folder.write("edges", planted_edges(8, 400, 40'000));
  Group::run_as_threads(4, [&](const Group& group) {
    const auto model =
        firth::train(group, {edges}, options, {.threads = 1, .placement = Placement::kAdaptive});
    if (!model) return;
    EXPECT_GT(model->account().traffic.relocations, model->size() / 2);
  });
}

}  // namespace
}  // namespace firth
