#include <fmt/format.h>

#include <cmath>
#include <ranges>
#include <set>

#include "support/graphs.h"

namespace firth {
namespace {

using testing::Contains;

class Links : public TrainedGraphs {
 protected:
  TableRows predict(const Model& model, const std::string& pairs, const PredictOptions& how = {}) {
    model.predict_to({folder.write("pairs", pairs)}, table, how, collect(warnings));
    return rows_of_csv(table);
  }

  static std::vector<Neighbour> list_for(const VectorModel& model, const std::string& node,
                                         std::int64_t top = 10, bool repeats = false) {
    return model.recommend({{.top = top}, repeats, node});
  }

  // Each list is the best of what `predict` says of all the pairs that are not yet linked.
  void expect_lists_to_follow_pairs(const VectorModel& model, const std::string& edges) {
    const auto key = [&](const std::string& id, const char* side) {
      return options.bipartite ? side + id : id;
    };
    std::set<std::pair<std::string, std::string>> linked;
    std::istringstream ends(edges);
    for (std::string a, b; ends >> a >> b;) {
      linked.emplace(key(a, "left:"), key(b, "right:"));
      if (!options.directed) linked.emplace(key(b, "right:"), key(a, "left:"));
    }
    std::string pairs;
    for (std::size_t source = 0; source < model.size(); source += 7) {
      for (const std::string& target : keys_of(model)) {
        if (!linked.contains({std::string(model.key(source)), target}))
          (((pairs += model.key(source)) += ' ') += target) += '\n';
      }
    }
    std::map<std::string, std::map<std::string, double>> chances;
    for (const auto& row : predict(model, pairs)) chances[row[0]][row[1]] = std::stod(row[2]);

    model.recommend_to({}, table, {{.top = 15, .threads = 2}});
    std::size_t checked = 0;
    for (const auto& row : rows_of_csv(table)) {
      if (!chances.contains(row[0])) continue;
      auto& left = chances[row[0]];
      const double best = std::ranges::max(std::views::values(left));
      ASSERT_NEAR(left.at(row[2]), best, 1e-4 * best) << row[0] << " " << row[1];
      ASSERT_NEAR(1 / (1 + std::exp(-std::stod(row[3]))), best, 1e-4 * best);
      left.erase(row[2]);
      ++checked;
    }
    EXPECT_EQ(checked, 15 * chances.size());
  }
};

TEST_F(Links, ListsAreExactWithAndWithoutVectorsForEveryKindOfGraph) {
  const std::string edges = planted_edges(10, 12, 260);
  for (int variant = 0; variant < 6; ++variant) {
    SCOPED_TRACE(variant);
    options.hold_out = variant % 2 == 0;
    options.directed = variant / 2 == 1;
    options.bipartite = variant / 2 == 2;
    expect_lists_to_follow_pairs(train(edges), edges);
  }
}

TEST_F(Links, PairsWithinACommunityAreLikelyAndOthersAreNot) {
  for (const bool hold_out : {false, true}) {
    options.hold_out = hold_out;
    const VectorModel model = train(planted_edges(8, 15, 700));
    const std::string unlinked = list_for(model, "g0w0")[0].key;
    EXPECT_THAT(unlinked, testing::StartsWith("g0"));
    const TableRows rows = predict(model, fmt::format("g0w0 {0}\n{0} g0w0\ng0w0 g1w0\n", unlinked));
    EXPECT_GT(std::stod(rows[0][2]), 0.7);
    EXPECT_NEAR(std::stod(rows[0][2]), std::stod(rows[1][2]), 1e-6);
    EXPECT_LT(std::stod(rows[2][2]), 0.2);
  }
}

TEST_F(Links, BeatCommonNeighboursWhereThoseAreFew) {
  options.hold_out = true;
  const auto scores = train(planted_edges(10, 50, 1500)).account().held_out;
  EXPECT_GT(scores.at("auc"), 0.88);
  EXPECT_LT(scores.at("common_neighbours_auc"), 0.8);
}

TEST_F(Links, EachPairGetsARowInOrder) {
  const VectorModel model = train(planted_edges(4, 10, 100));
  const std::string pairs = "to,label,from\ng0w1,1,g0w2\nnobody,0,g0w2\ng0w1,0,g0w1\n";
  EXPECT_THAT(predict(model, pairs),
              ElementsAre(ElementsAre("g0w2", "g0w1", testing::_),
                          ElementsAre("g0w2", "nobody", "nan"), ElementsAre("g0w1", "g0w1", "0")));
  EXPECT_THAT(warnings, ElementsAre(AllOf(HasSubstr("1 of 3 pairs"), HasSubstr("nobody"))));
  EXPECT_EQ(predict(model, pairs, {.threshold = 0.3}).size(), 1);
  EXPECT_THAT(message_of<OptionError>([&] { predict(model, pairs, {.top = 2}); }),
              HasSubstr("recommend"));
  EXPECT_THROW(model.predict_to({folder / "pairs"}, folder / "pairs"), OptionError);
}

TEST_F(Links, PairsMayHaveTheColumnsOfTraining) {
  options.source_column = "payer";
  options.target_column = "payee";
  const VectorModel model = train("payer payee\n" + planted_edges(4, 10, 100));
  EXPECT_THAT(predict(model, "day,Payee,Payer\n7,g0w1,g1w2\n"),
              ElementsAre(ElementsAre("g1w2", "g0w1", testing::_)));
}

TEST_F(Links, ListsHeedAmongRepeatsAndAListOfNodes) {
  const VectorModel model = train("a b\nb c\nc a\nc d\nd e\ne f\nf d\nf g\ng e\n");
  const auto keys = [](const std::vector<Neighbour>& list) {
    std::set<std::string> all;
    for (const Neighbour& each : list) all.insert(each.key);
    return all;
  };
  EXPECT_THAT(keys(list_for(model, "a")), ElementsAre("d", "e", "f", "g"));
  EXPECT_THAT(keys(list_for(model, "a", 10, true)), ElementsAre("b", "c", "d", "e", "f", "g"));
  model.recommend_to({folder.write("nodes", "g\nz\n")}, table,
                     {{.among = folder.write("among", "a\nf\n")}}, collect(warnings));
  EXPECT_THAT(rows_of_csv(table), ElementsAre(ElementsAre("g", "1", "a", testing::_)));
  EXPECT_THAT(warnings, Contains(HasSubstr("'z'")));
  EXPECT_THAT(message_of<KeyError>([&] { list_for(model, "z"); }), HasSubstr("--init"));
}

TEST_F(Links, BipartiteGraphsLinkOnlyAcross) {
  options.bipartite = options.hold_out = true;
  const VectorModel model = train(planted_edges(8, 10, 600));
  EXPECT_EQ(model.size(), 160);
  EXPECT_GT(model.account().held_out.at("auc"), 0.9);
  EXPECT_GT(model.account().held_out.at("three_steps_auc"), 0.9);
  EXPECT_THAT(list_for(model, "g3w1")[0].key, testing::StartsWith("right:g3"));
  EXPECT_THAT(list_for(model, "right:g3w1")[0].key, testing::StartsWith("left:g3"));
  EXPECT_THAT(predict(model, "g0w1 left:g0w2\n"),
              ElementsAre(ElementsAre("left:g0w1", "left:g0w2", "0")));
  EXPECT_THAT(message_of<DataError>([&] { train("a b\na left:c\n"); }), HasSubstr("one side"));
  options.bipartite = false;
  EXPECT_THAT(list_for(train("% bip\n" + planted_edges(8, 10, 600)), "g3w1")[0].key,
              testing::StartsWith("right:g3"));
}

TEST_F(Links, SurviveAlignment) {
  options.hold_out = true;
  const VectorModel model = train(planted_edges(4, 15, 200));
  options.seed = 2;
  const VectorModel rotated = align(model, train(planted_edges(4, 15, 200), "other"), {}).model;
  EXPECT_NEAR(list_for(rotated, "g0w0")[0].score, list_for(model, "g0w0")[0].score, 1e-3);
}

TEST_F(Links, AreRefusedWhereNothingCanBeLearned) {
  EXPECT_THAT(message_of<DataError>([&] { list_for(train("a b\nc d\n"), "a"); }),
              HasSubstr("the only one"));
  EXPECT_THAT(message_of<DataError>([&] { list_for(train("a b\nb c\nc a\n"), "a"); }),
              HasSubstr("joined"));
  const VectorModel released(Path(FIRTH_TEST_DATA) / "v1" / "graph.firth");
  EXPECT_THAT(message_of<DataError>([&] { list_for(released, "Oslo"); }),
              HasSubstr("did not keep"));
}

TEST_F(Links, LabelsSpreadToTheUnlabelledKeys) {
  const VectorModel model = train(planted_edges(3, 10, 200));
  PredictOptions how = {.labels = folder.write("labels",
                                               "id,label\ng0w0,Oak\ng0w1,oak\ng1w0,elm\ng1w1,"
                                               "elm\ng2w0,ash\ng2w1,ash\ng2w2,\nx,ash\n,\n")};
  model.predict_to({}, table, how, collect(warnings));
  const TableRows rows = rows_of_csv(table);
  EXPECT_EQ(rows.size(), 24);
  for (const auto& row : rows)
    EXPECT_EQ(row[2], (std::array{"Oak", "elm", "ash"}.at(row[0][1] - '0')));
  EXPECT_THAT(warnings,
              ElementsAre(testing::ContainsRegex("of the 7 keys of .*, 1 has no trained vector")));

  how.threshold = 0;
  model.predict_to({}, table, how);
  double total = 0;
  for (const auto& row : rows_of_csv(table)) total += std::stod(row[3]);
  EXPECT_NEAR(total, 24, 1e-4);
  EXPECT_THAT(message_of<OptionError>([&] { model.predict_to({how.labels}, table, how); }),
              HasSubstr("no input"));
  EXPECT_THROW(model.predict_to({}, how.labels, how), OptionError);
}

}  // namespace
}  // namespace firth
