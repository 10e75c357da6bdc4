// The files in tests/data were written by released versions. Never write them again.
#include "support/support.h"

namespace firth {
namespace {

Path version_one(const std::string& name = "") { return Path(FIRTH_TEST_DATA) / "v1" / name; }

TEST(ReleasedFormats, VersionOneModelsOpenWhole) {
  const VectorModel words(version_one("words.firth"));
  const TopicModel topics(version_one("topics.firth"));
  for (const Model& model : {Model(words), Model(topics)}) {
    model.verify();
    EXPECT_THAT(keys_of(model), ElementsAre("oak", "elm", "cod", "ash", "eel", "café"));
    EXPECT_EQ(model.find("café"), 5);
    EXPECT_EQ(model.count(0), 3);
    EXPECT_EQ(model.account().tokens, 10);
  }
  EXPECT_THAT(copy_of(words["oak"]), ElementsAre(-0.55536354F, 0.44650635F, 0.30573493F));
  EXPECT_NEAR(topics.document(0).of_topic[0], 0.0085724015, 1e-6);
  EXPECT_TRUE(topics.document(1).empty);
}

TEST(ReleasedFormats, VersionOneCheckpointsResume) {
  const Folder folder;
  std::filesystem::copy(version_one(), folder.path());
  const Account words = resume(folder / "words.firth.checkpoint").account();
  ASSERT_EQ(words.loss.size(), 4);
  EXPECT_EQ(words.loss[0], Model(version_one("words.firth")).account().loss[0]);
  EXPECT_EQ(resume(folder / "topics.firth.checkpoint").account().sweeps, 4);
}

TEST(ReleasedFormats, VersionOneDocsGraphsAndItemsOpenAndResume) {
  const Folder folder;
  std::filesystem::copy(version_one(), folder.path());
  for (const auto& [name, key] : {std::pair<std::string, std::string>("docs", "007"),
                                  {"graph", "Oslo"},
                                  {"items", "red fox"}}) {
    const VectorModel model(version_one(name + ".firth"));
    model.verify();
    EXPECT_EQ(model.kind(), name);
    EXPECT_EQ(model.similar(key).size(), model.size() - 1);
    const Account resumed = resume(folder / (name + ".firth.checkpoint")).account();
    ASSERT_EQ(resumed.loss.size(), 4);
    EXPECT_EQ(resumed.loss[0], model.account().loss.at(0));
    EXPECT_EQ(resumed.held_out.empty(), name == "docs");
  }
  EXPECT_NE(DocModel(version_one("docs.firth")).infer("oak elm"), std::vector<float>(4));
}

}  // namespace
}  // namespace firth
