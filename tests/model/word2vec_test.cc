#include "model/internals.h"
#include "model/vector_tables.h"
#include "support/support.h"

namespace firth {
namespace {

class Word2vec : public testing::Test {
 protected:
  VectorModel imported(const std::string& bytes) {
    return import_vectors(folder.write("in", bytes), {}, collect(warnings));
  }
  std::string refusal(const std::string& bytes) {
    return message_of<DataError>([&] { imported(bytes); });
  }

  Folder folder;
  std::vector<std::string> warnings;
};

TEST_F(Word2vec, ReadsBinaryRowsWithOrWithoutANewline) {
  const std::string oak("\x0A\x20\x0A\x3F\x00\x00\x80\x3F", 8);
  const std::string elm("\x20\x0A\x20\x40\x0A\x0A\x0A\x0A", 8);
  for (const std::string end : {"", "\n"}) {
    const VectorModel model = imported(fmt::format("2 2\noak {}{}elm {}{}", oak, end, elm, end));
    EXPECT_THAT(keys_of(model), ElementsAre("oak", "elm"));
    EXPECT_EQ(bytes_of(model.vectors()), oak + elm);
  }
}

TEST_F(Word2vec, BothFormatsRoundTripExactly) {
  const VectorModel model = imported(
      "3 2\r\ncaf\xC3 0.1 -1e-44 \r\n\r\n10\u00A0kg\t3.4028235e38\t+2\r\n7 1e-60 0.33333334");
  EXPECT_THAT(keys_of(model), ElementsAre("caf\xC3", "10\u00A0kg", "7"));
  EXPECT_THAT(copy_of(model["7"]), ElementsAre(0, 1.0F / 3));
  for (const char* format : {"word2vec", "word2vec-binary"}) {
    model.export_to(folder / "out", format);
    const VectorModel copy = imported(gzipped(read_file(folder / "out")));
    EXPECT_EQ(keys_of(copy), keys_of(model));
    EXPECT_EQ(bytes_of(copy.vectors()), bytes_of(model.vectors()));
  }
}

TEST_F(Word2vec, AFileThatDisagreesWithItselfIsRefusedWithTheLine) {
  EXPECT_THAT(refusal("3 2\noak 1 2\nelm 3 4\n"),
              AllOf(HasSubstr("line 4"), HasSubstr("ends after 2")));
  EXPECT_THAT(refusal("1 2\noak 1 2\nelm 3 4\n"), AllOf(HasSubstr("line 3"), HasSubstr("more")));
  EXPECT_THAT(refusal("2 2\noak 1\nelm 3 4\n"), AllOf(HasSubstr("line 2"), HasSubstr("2 numbers")));
  EXPECT_THAT(refusal("2 2\noak 1 2\nelm nan 4\n"), AllOf(HasSubstr("line 3"), HasSubstr("NaN")));
  EXPECT_THAT(refusal("1 2\noak 0,5 2\n"), AllOf(HasSubstr("line 2"), HasSubstr("'0,5'")));
  EXPECT_THAT(refusal("My vectors\n1 2\noak 1 2\n"), HasSubstr("header"));
  EXPECT_THAT(refusal("oak 1 2\nelm 3 4 5\n"), AllOf(HasSubstr("line 2"), HasSubstr("2 numbers")));
  EXPECT_THAT(refusal("999999999999 300\noak \1\2"), HasSubstr("cut short"));
}

TEST_F(Word2vec, ReadsGloveAndVecFilesWithTheirQuirks) {
  for (const char* file :
       {"1990 1 2\n. . . 3 4\n\u0085 5 6", "3 2\r\n1990 1 2 \r\n. . . 3 4 \r\n\u0085 5 6 \r\n"}) {
    const VectorModel model = imported(file);
    EXPECT_THAT(keys_of(model), ElementsAre("1990", ". . .", "\u0085"));
    EXPECT_THAT(copy_of(model.vectors()), ElementsAre(1, 2, 3, 4, 5, 6));
  }
  EXPECT_THAT(refusal("\x80\x04\x95"), HasSubstr("pickle"));
  EXPECT_THAT(refusal("\xBA\x16\x4F\x2F\x0C"), HasSubstr("damaged fastText model"));
}

TEST_F(Word2vec, ARepeatedKeyKeepsItsFirstRow) {
  const VectorModel model = imported("3 1\noak 1\nelm 2\noak 3\n");
  EXPECT_THAT(copy_of(model.vectors()), ElementsAre(1, 2));
  EXPECT_THAT(warnings, ElementsAre(AllOf(HasSubstr("line 4"), HasSubstr("'oak'"))));
}

TEST_F(Word2vec, RefusesToWriteWhatItCouldNotRead) {
  Vocabulary keys;
  keys.add("red fox", 2);
  keys.add("owl", 1);
  const std::vector<float> values = {1, 2};
  ModelDraft draft(keys);
  draft.set_kind({.name = "words"});
  draft.tensors.push_back(tensor_of(kVectorsTensor, std::span(values)));
  const Model model = Internals::model(save_model(draft, {}, folder.path()));
  EXPECT_THAT(message_of<DataError>([&] { model.export_to(folder / "out", "word2vec"); }),
              HasSubstr("'red fox'"));
  EXPECT_THAT(folder.names(), IsEmpty());
}

}  // namespace
}  // namespace firth
