// Attributes, and nodes that come after training.
#include "support/graphs.h"

namespace firth {
namespace {

using testing::Contains;
using testing::StartsWith;

class NewNodes : public TrainedGraphs {
 protected:
  static std::string nearest(const VectorModel& model, const std::vector<float>& vector) {
    const Query query = {.vector = vector};
    return model.similar({&query, 1}, {.top = 1})[0][0].key;
  }

  std::map<std::string, std::vector<float>> infer(const Model& model, const std::string& edges,
                                                  const InferOptions& how = {}) {
    model.infer_to({folder.write("new", edges)}, table, how, collect(warnings));
    std::map<std::string, std::vector<float>> vectors;
    for (const auto& row : rows_of_csv(table)) {
      std::vector<float>& vector = vectors[row[0]];
      for (std::size_t i = 2; i < row.size() && row[1] == "0"; ++i)
        vector.push_back(std::stof(row[i]));
    }
    return vectors;
  }

  // Each node has its group's tag.
  Path tags(const std::string& more = "", const std::string& column = "node") const {
    std::string text = column + ",tag\n";
    for (int node = 0; node < 80; ++node) {
      const std::string group = "g" + std::to_string(node / 20);
      (((text += group) += 'w') += std::to_string(node % 20)) += "," + group + "\n";
    }
    return folder.write("tags.csv", text + more);
  }

  VectorModel update(const std::string& edges) {
    options.init = folder / "model";
    return train(edges, "updated");
  }

  const std::string old_edges = planted_edges(4, 20, 500);
  const std::string new_edges = "g1w90 g1w0\ng1w90 g1w1\ng2w0 g2w90\ng2w90 g2w91\n";
};

TEST_F(NewNodes, AreInferredBesideTheirNeighboursEvenIfThoseAreNew) {
  const VectorModel model = train(old_edges);
  const auto vectors = infer(model, new_edges + "x y\n");
  EXPECT_EQ(vectors.size(), 5);
  for (const std::string node : {"g1w90", "g2w90", "g2w91"})
    EXPECT_THAT(nearest(model, vectors.at(node)), StartsWith(node.substr(0, 2)));
  EXPECT_THAT(vectors.at("x"), IsEmpty());
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("2 of 5 new nodes")));
  EXPECT_THAT(message_of<DataError>([&] { model.infer("g1w0"); }), HasSubstr("from edges"));
}

TEST_F(NewNodes, FollowTheirHeaviestEdges) {
  options.weighted = true;
  std::string weighted;
  for (const char c : old_edges) weighted += c == '\n' ? " 1\n" : std::string(1, c);
  const VectorModel model = train(weighted);
  EXPECT_THAT(nearest(model, infer(model, "x g0w0 1\nx g0w1 1\nx g3w0 50\n").at("x")),
              StartsWith("g3"));
  options.weighted = false;
  EXPECT_EQ(update(new_edges).account().graph.at("new_edges"), 4);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("each new one weighs 1")));
}

TEST_F(NewNodes, AttributesPlaceNodesThatHaveNoEdge) {
  options.attributes = tags("g3w90,g3\n");
  const VectorModel model = train(old_edges);
  EXPECT_THAT(model.similar("g3w90", 1)[0].key, StartsWith("g3"));
  EXPECT_EQ(model.account().graph.at("attributes"), 4);
  const auto vectors = infer(model, "", {.attributes = folder.write("more.csv", "ID;Tag\nx;G2\n")});
  EXPECT_THAT(nearest(model, vectors.at("x")), StartsWith("g2"));

  const std::string edges = "x g0w0\ny g1w0\n";
  const Path unknown = folder.write("more.csv", "id,batch\nx,7\ny,7\n");
  EXPECT_EQ(infer(model, edges, {.attributes = unknown}), infer(model, edges));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("no attribute that the model knows")));
}

TEST_F(NewNodes, AttributesJoinWhatEdgesLeaveApart) {
  std::string pairs;
  for (int pair = 0; pair < 40; ++pair) {
    const std::string group = "g" + std::to_string(pair % 4) + "w";
    (((pairs += group) += std::to_string(pair / 4)) += ' ') +=
        group + std::to_string(10 + pair / 4) + "\n";
  }
  EXPECT_LT(share_of_own_group(train(pairs)), 0.6);
  options.attributes = tags();
  EXPECT_GT(share_of_own_group(train(pairs)), 0.95);
}

TEST_F(NewNodes, AttributesMustFitTheGraph) {
  options.attributes = folder.write("other.csv", "node,tag\nx,a\ny,a\n");
  EXPECT_THAT(message_of<DataError>([&] { train(old_edges); }), HasSubstr("no node of the graph"));
  options.bipartite = true;
  options.attributes = tags();
  EXPECT_THAT(message_of<DataError>([&] { train(old_edges); }), HasSubstr("which side"));
  options.attributes = tags("x,g1\n", "target");
  EXPECT_THAT(train(old_edges).similar("right:x", 1)[0].key, HasSubstr(":g1"));
  EXPECT_THROW(train(old_edges, "tags.csv"), OptionError);
}

TEST_F(NewNodes, AnUpdateWithOnlyTheirEdgesKeepsTheOldRowsAndIsShort) {
  options.hold_out = true;
  const VectorModel before = train(old_edges);
  options.hold_out = false;
  const VectorModel after = update(new_edges);
  EXPECT_THAT(warnings, IsEmpty());
  EXPECT_THAT(
      after.account().graph,
      testing::IsSupersetOf({Pair("new_nodes", 3UL), Pair("new_edges", 4UL), Pair("nodes", 83UL),
                             Pair("edges", before.account().graph.at("edges") + 4)}));
  EXPECT_EQ(after.count(*after.find("g1w0")), before.count(*before.find("g1w0")) + 1);
  EXPECT_LT(after.account().predictions, before.account().predictions / 10);
  EXPECT_EQ(share_of_own_group(after), 1);
  for (const std::string& key : keys_of(before)) EXPECT_EQ(nearest(before, after.vector(key)), key);
  // The link model, which uses the vectors, has been kept.
  EXPECT_NEAR(after.recommend({.user = "g0w0"})[0].score,
              before.recommend({.user = "g0w0"})[0].score, 0.2);
}

TEST_F(NewNodes, AreSafeWithEveryMethod) {
  for (int variant = 0; variant < 3; ++variant) {
    options.init.clear();
    options.hierarchical = variant == 0;
    options.optimizer = variant == 1 ? std::optional(Optimizer::kSgd) : std::nullopt;
    if (variant == 2) {
      options.method = GraphMethod::kLine;
      options.walks = options.walk_length = std::nullopt;
    }
    train(old_edges);
    EXPECT_GT(share_of_own_group(update(new_edges)), 0.97) << variant;
  }
}

TEST_F(NewNodes, AnUpdateInheritsDirectionsAndAttributes) {
  options.directed = true;
  options.attributes = tags();
  const std::uint64_t edges = train(old_edges).account().graph.at("edges");
  options.directed = false;
  options.attributes.clear();
  const Account account = update("x g0w0\ng0w0 x\n").account();
  EXPECT_EQ(account.graph.at("edges"), edges + 2);
  EXPECT_EQ(account.graph.at("attributes"), 4);
}

TEST_F(NewNodes, AnInputThatRepeatsMostEdgesIsTheWholeGraph) {
  train("a b\nb c\nc d\nd a\n");
  EXPECT_EQ(update("a b\nb c\nc d\nd e\n").account().graph.at("edges"), 4);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("the other 1 are dropped")));
  options.keep_edges = true;
  EXPECT_EQ(update("a b\nb c\nc d\nd e\n").account().graph.at("edges"), 5);
  options.keep_edges = false;
  EXPECT_EQ(update("d e\n").account().graph.at("edges"), 1);
}

TEST_F(NewNodes, AReleasedModelHasNoEdgesToKeepAndSaysSo) {
  options.init = Path(FIRTH_TEST_DATA) / "v1" / "graph.firth";
  options.dim.reset();
  train("Oslo x\n");
  EXPECT_THAT(warnings, Contains(HasSubstr("give the old edges too")));
}

TEST_F(NewNodes, AnUpdateResumesExactlyAndHoldsOutOnlyNewEdges) {
  options.attributes = tags();
  train(old_edges);
  options.hold_out = true;
  options.epochs = 2;
  std::string edges;
  for (int node = 0; node < 20; ++node) edges += "x g0w" + std::to_string(node) + "\n";
  const VectorModel whole = update(edges);
  EXPECT_EQ(whole.account().held_out.at("edges"), 2);
  const Monitor stop = {.on_progress = [](const Progress& now) { return now.epochs_done < 1; }};
  EXPECT_THROW(train_graph({folder / "updated.edges"}, options,
                           {.output = folder / "again", .threads = 1}, stop),
               Interrupted);
  const VectorModel resumed(resume(folder / "again.checkpoint"));
  EXPECT_EQ(copy_of(resumed.vectors()), copy_of(whole.vectors()));
  EXPECT_EQ(resumed.recommend({{.top = 100}, false, "x"}).size(), 60);
}

TEST_F(NewNodes, AnUpdateRunsOnRanks) {
  options.attributes = tags();
  train(old_edges);
  options.attributes = folder.write("more.csv", "node,tag\ng3w90,g3\n");
  options.init = folder / "model";
  const Path edges = folder.write("new", new_edges);
  for (const Placement placement : {Placement::kReplicate, Placement::kColumns}) {
    Group::run_as_threads(2, [&](const Group& group) {
      const auto model =
          firth::train(group, {edges}, options, {.threads = 1, .placement = placement});
      if (!model) return;
      EXPECT_EQ(model->size(), 84);
      EXPECT_EQ(model->account().untrained, 0);
      EXPECT_EQ(share_of_own_group(VectorModel(*model)), 1);
    });
  }
}

// One process stopped it after the first of two epochs. The number of predictions depends on which
// walks each block has, and is that of the same run unbroken.
TEST_F(NewNodes, WalksFromShuffledStartsResumeInThatOrder) {
  std::filesystem::copy(Path(FIRTH_TEST_DATA) / "v2", folder.path());
  EXPECT_EQ(resume(folder / "shuffled-walks.firth.checkpoint").account().predictions, 453'630);
}

TEST_F(NewNodes, AnUpdateOfFormatVersionTwoOpensAndResumes) {
  std::filesystem::copy(Path(FIRTH_TEST_DATA) / "v2", folder.path());
  const Neighbour best = VectorModel(folder / "graph-update.firth").recommend({.user = "1"})[0];
  EXPECT_EQ(best.key, "3");
  EXPECT_NEAR(best.score, 0.578, 1e-3);
  EXPECT_EQ(resume(folder / "graph-update.firth.checkpoint").account().loss.size(), 4);
}

}  // namespace
}  // namespace firth
