#include "io/lines.h"
#include "support/support.h"

namespace firth {
namespace {

std::vector<std::string> lines_of(std::string_view bytes) {
  const Folder folder;
  Input input(folder.write("in", bytes));
  input.begin_text();
  Lines lines(input);
  std::vector<std::string> result;
  while (const auto line = lines.next()) result.emplace_back(*line);
  return result;
}

TEST(Input, ReadsEveryKindOfLineEndAndSkipsAByteOrderMark) {
  EXPECT_THAT(lines_of("\xEF\xBB\xBFoak\r\nelm\rash\n\nyew"),
              ElementsAre("oak", "elm", "ash", "", "yew"));
  for (const std::size_t length : {4094, 4095, 4096, 4097, 70'000}) {
    const std::string line(length, 'x');
    EXPECT_THAT(lines_of(line + "\r\nend\r\n"), ElementsAre(line, "end"));
  }
}

TEST(Input, ReadsConcatenatedGzipMembers) {
  EXPECT_THAT(lines_of(gzipped("oak\nel") + gzipped("") + gzipped("m\n")),
              ElementsAre("oak", "elm"));
}

TEST(Input, RefusesGzipThatIsCutAnywhereOrCorrupt) {
  const std::string packed = gzipped("oak elm ash\nfig yew\n");
  for (std::size_t length = 2; length < packed.size(); ++length) {
    EXPECT_THAT(message_of<DataError>([&] { lines_of(packed.substr(0, length)); }),
                HasSubstr("cut short"));
  }
  std::string corrupt = packed;
  corrupt[packed.size() - 6] ^= 1;
  EXPECT_THAT(message_of<DataError>([&] { lines_of(corrupt); }), HasSubstr("damaged"));
}

TEST(Input, RefusesWhatIsNotText) {
  EXPECT_THAT(message_of<DataError>([] { lines_of({"o\0a\0k\0", 6}); }), HasSubstr("UTF-16"));
  EXPECT_THAT(message_of<DataError>([] { lines_of("PK\x03\x04"); }), HasSubstr("zip archive"));
}

}  // namespace
}  // namespace firth
