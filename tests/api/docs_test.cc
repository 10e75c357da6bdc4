#include "support/support.h"

namespace firth {
namespace {

class Docs : public testing::Test {
 protected:
  Docs() {
    options.dim = 16;
    options.epochs = 20;
    options.min_count = 1;
    options.subsample = 0;
  }

  DocModel train(const std::string& text, const Path& output = {}) {
    return train_docs({folder.write("text", text)}, options, {.output = output, .threads = 1},
                      collect(warnings));
  }

  Folder folder;
  DocOptions options;
  std::vector<std::string> warnings;
};

TEST_F(Docs, EveryMethodFindsPlantedGroupsAndPlacesNewTexts) {
  options.id_column = "id";
  for (const int mode : {0, 1, 2, 3, 4, 5}) {
    options.method = mode % 3 == 2 ? DocMethod::kDm : DocMethod::kDbow;
    options.train_words = mode % 3 == 1;
    options.hierarchical = mode >= 3;
    options.optimizer = mode % 2 == 1 ? Optimizer::kAdagrad : Optimizer::kSgd;
    options.window = 2;
    const DocModel model = train(planted_documents(4, 20, 20));
    EXPECT_GT(share_of_own_group(model), 0.9) << mode;
    std::string text;
    for (int i = 0; i < 20; ++i) text += "g2w" + std::to_string(i % 10) + " of the ";
    const Query query{.vector = model.infer(text)};
    const auto found = model.similar(std::span(&query, 1), {.top = 5});
    for (const Neighbour& near : found[0]) EXPECT_TRUE(near.key.starts_with("g2")) << mode;
  }
}

TEST_F(Docs, InferenceDependsOnlyOnTheModelTheTextAndTheSeed) {
  options.method = DocMethod::kDm;
  const DocModel model = train(planted_text(2, 10, 40, 10), folder / "model");
  const std::string before = read_file(folder / "model");
  const std::string text = repeated("g1w1 g1w2 g0w3 ", 30);
  const std::vector<float> alone = model.infer(text);
  EXPECT_NE(model.infer(text, 2), alone);
  EXPECT_EQ(model.infer(text), alone);
  EXPECT_EQ(model.infer("only unknown words"), std::vector<float>(16));

  const Path batch = folder.write("new", "id,text\n=x,g0w1\nb," + text + "\nc,nothing known\n");
  for (const std::int64_t threads : {1, 3}) {
    model.infer_to({batch}, folder / "out", {{.id_column = "id"}, 1, threads});
    const std::string table = read_file(folder / "out");
    EXPECT_THAT(table, AllOf(HasSubstr("\n'=x,0,"), HasSubstr("\nc,1,0,0,")));
    EXPECT_EQ(std::stof(table.substr(table.find("\nb,0,") + 5)), alone[0]);
  }
  EXPECT_EQ(read_file(folder / "model"), before);
  model.verify();
}

TEST_F(Docs, IdsAreNotPositions) {
  options.id_column = "Doc ID";
  const DocModel model =
      train("body\tdoc_id\noak elm\t7\n\"cod\neel\"\t007\n\"ash\" fig\t9000000000\nyew\t7\n");
  EXPECT_THAT(keys_of(model), ElementsAre("7", "007", "9000000000"));
  EXPECT_FALSE(model.find("1"));
  EXPECT_EQ(model.account().tokens, 7);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("share one vector")));
}

TEST_F(Docs, EmptyDocumentsKeepTheirRows) {
  options.stop_words = "english";
  for (const DocMethod method : {DocMethod::kDbow, DocMethod::kDm}) {
    options.method = method;
    options.text_column = method == DocMethod::kDm ? "text" : "";
    const DocModel model = train(method == DocMethod::kDm ? "text\noak elm\n\"\"\n\nthe of\ncod"
                                                          : "oak elm\n\nthe of\ncod");
    EXPECT_THAT(keys_of(model), ElementsAre("1", "2", "3", "4"));
    for (std::size_t id = 0; id < 4; ++id) EXPECT_EQ(model.is_trained(id), id == 0 || id == 3);
    EXPECT_EQ(model.account().empty_records, 2);
  }
}

TEST_F(Docs, InitKeepsOldDocumentsAndNumbersNewOnesAfterThem) {
  options.train_words = true;
  const DocModel old = train("oak elm\nash oak\n", folder / "old");
  options.init = folder / "old";
  const DocModel model = train("oak fig yew\n");
  EXPECT_THAT(keys_of(model), ElementsAre("1", "2", "3"));
  EXPECT_EQ(copy_of(model["2"]), copy_of(old["2"]));
  model.export_to(folder / "words", "word2vec", {.table = "words"});
  EXPECT_THAT(read_file(folder / "words"), testing::StartsWith("5 16\noak "));
  options.train_words = false;
  EXPECT_THAT(message_of<OptionError>([&] { train("oak"); }), HasSubstr("would be lost"));
  WordOptions words;
  words.init = options.init;
  EXPECT_THAT(message_of<OptionError>([&] { train_words({folder / "text"}, words); }),
              HasSubstr("docs"));
}

}  // namespace
}  // namespace firth
