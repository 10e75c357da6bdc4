#include "model/model_file.h"

#include <numeric>

#include "support/support.h"

namespace firth {
namespace {

TEST(ModelFile, ThreadsWriteTheBytesThatOneDoes) {
  const Folder folder;
  constexpr std::size_t kWidth = 1001;  // So that chunks begin within rows.
  std::vector<std::uint32_t> values(900 * kWidth);
  std::iota(values.begin(), values.end(), 0);
  const std::span<const std::uint32_t> all = values;
  const auto stream_rows = [&](Range rows, const Sink& sink) {
    for (std::size_t row = rows.first; row < rows.last; ++row)
      sink(bytes_of(all.subspan(row * kWidth, kWidth)));
  };
  const auto written_by = [&](std::size_t threads) {
    Output output(folder / "tensors");
    write_tensors(
        output, {},
        {tensor_of("aligned", all.first(kChecksumChunk / 4)), tensor_of("odd", all.first(7)),
         tensor_by_rows<std::uint32_t>("rows", {900, kWidth}, stream_rows),
         tensor_of("wide", all, kWidth), tensor_of("empty", all.first(0))},
        threads);
    output.commit();
    return read_file(folder / "tensors");
  };
  EXPECT_TRUE(written_by(1) == written_by(3));
  const TensorFile file(File::open(folder / "tensors"));
  EXPECT_TRUE(std::ranges::equal(file.view<std::uint32_t>("rows").all(), all));
}

TEST(ModelFile, EveryTruncationAndEveryFlippedByteIsRefused) {
  const Folder folder;
  import_vectors(folder.write("in", "2 3\noak 1 2 3\nelm 4 5 6\n"), folder / "good");
  const std::string good = read_file(folder / "good");
  const auto refused = [&](const std::string& bytes) {
    return message_of<DataError>([&] { Model(folder.write("bad", bytes)).verify(); })
        .starts_with(folder.path().string());
  };
  ASSERT_FALSE(refused(good));
  EXPECT_TRUE(refused(good + "x"));
  for (std::size_t at = 0; at < good.size(); ++at) {
    std::string flipped = good;
    flipped[at] = static_cast<char>(flipped[at] ^ (1 << at % 8));
    EXPECT_TRUE(refused(flipped)) << at;
    EXPECT_TRUE(refused(good.substr(0, at))) << at;
  }
}

TEST(ModelFile, DamageIsFoundWhenItsChunkIsFirstUsed) {
  const Folder folder;
  std::string text = "200 4096\n";
  for (int row = 0; row < 200; ++row)
    text += "k" + std::to_string(row) + " " + std::string(16384, '\1');
  import_vectors(folder.write("in", text), folder / "model");
  std::string bytes = read_file(folder / "model");
  bytes[bytes.size() / 2] ^= 1;
  const VectorModel model(folder.write("model", bytes));
  EXPECT_EQ(model["k0"].size(), 4096);
  EXPECT_THAT(message_of<DataError>([&] { model["k100"]; }), HasSubstr("checksum"));
  EXPECT_THAT(message_of<DataError>([&] { model.similar("k0"); }), HasSubstr("checksum"));
}

TEST(ModelFile, ALaterFormatIsRefusedByName) {
  const Folder folder;
  const Vocabulary none;
  ModelDraft draft(none);
  draft.metadata["version"] = std::to_string(kFormatVersion + 1);
  EXPECT_THAT(message_of<DataError>([&] { save_model(draft, {}, folder.path()); }),
              HasSubstr("upgrade"));
}

TEST(ModelFile, AnUnknownKindIsRefusedByName) {
  const Folder folder;
  const Vocabulary none;
  ModelDraft draft(none);
  draft.set_kind({.name = "sounds"});
  save_model(draft, folder / "model", folder.path());
  EXPECT_THAT(message_of<DataError>([&] { Model(folder / "model").size(); }),
              AllOf(HasSubstr("'sounds'"), HasSubstr("upgrade")));
}

}  // namespace
}  // namespace firth
