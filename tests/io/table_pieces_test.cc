#include "../../fuzz/table_pieces.h"

#include "support/support.h"

namespace firth {
namespace {

// What one thread reads, having checked that threads with pieces of any size read the same.
template <class Options>
std::string read_in_all_ways(const std::string& content, const Options& options) {
  const Folder folder;
  const Path file = folder.write("in", content);
  const std::string whole = describe_reading(file, options, 1, kOnePiece);
  for (const std::size_t piece_bytes : {23, 64, 500})
    EXPECT_EQ(describe_reading(file, options, 3, piece_bytes), whole) << content << piece_bytes;
  EXPECT_EQ(describe_reading(file, options, 1, 64), whole) << content;
  return whole;
}

// Each row is one of the forms, with a random number for each @, and any kind of line break.
std::string random_rows(const std::vector<std::string>& forms, std::uint64_t seed) {
  Random random(seed, Stream::kTest);
  std::string text;
  for (int row = 0; row < 120; ++row) {
    for (const char c : forms[random.below(forms.size())])
      text += c == '@' ? std::to_string(1 + random.below(12)) : std::string(1, c);
    text += std::array{"\n", "\n", "\r\n", "\r"}[random.below(4)];
  }
  return text;
}

TEST(TablePieces, GiveTheEdgesOfOneThread) {
  EdgeFormat weighted;
  weighted.weighted = weighted.directed = true;
  const std::string edges = repeated("1 2 1\n", 40);
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    EXPECT_THAT(
        read_in_all_ways("source,target\n" +
                             random_rows({"@,@", "\"@\n@\",\"a\"\"\r\n\"", "", "@\",@", "# \"@\"",
                                          ",@", "@,@,@", "\xFF@,@", "\xEF\xBB\xBF\"@,\n\",@"},
                                         seed),
                         EdgeFormat()),
        AllOf(HasSubstr("1 times: columns besides"), HasSubstr("missing_source")));
    EXPECT_THAT(
        read_in_all_ways(edges + random_rows({"@ @ {}", "@ @ {'weight': @}", "\"@ @ 3"}, seed),
                         weighted),
        HasSubstr("edges have no weight"));
    EXPECT_THAT(read_in_all_ways("%%MatrixMarket matrix coordinate real symmetric\n12 12 120\n" +
                                     random_rows({"@ @ @", "3 3 1"}, seed),
                                 weighted),
                HasSubstr(" records"));
  }
  EXPECT_THAT(read_in_all_ways(gzipped(edges), weighted), HasSubstr("240 bytes, 40 records"));
}

TEST(TablePieces, GiveTheEventsOfOneThread) {
  ItemOptions options;
  options.weight_column = "n";
  options.name_column = "name";
  const std::string header = "user,order,item,n,name,time";
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    const std::string rows = random_rows(
        {"u@,o@,i@,@,,@/@/2024", ",o@,i@,1,\"A, \"\"@\"\"\n\",@/@/2024", "u@,,i@,-1,,1/1/2024",
         "u@,,,1,,1/1/2024", "u@,,i@,2,@\" disk,2024-01-@", header},
        seed);
    const std::string table = fmt::format("{}\n{}", header, rows);
    EXPECT_THAT(read_in_all_ways(table + "u,,i,1,,1/13/2024", options),
                HasSubstr("weight_not_positive"));
    EXPECT_THAT(read_in_all_ways(table, options),
                HasSubstr("could have its day or its month first"));
  }
}

TEST(TablePieces, NameTheFirstFaultyLine) {
  const std::string edges = repeated("a;b;1\n", 200);
  EdgeFormat weighted;
  weighted.weighted = true;
  EXPECT_THAT(read_in_all_ways(edges + "a;b;x\n" + edges + "a\n", weighted),
              HasSubstr("line 201: a weight must be"));
  EXPECT_THAT(read_in_all_ways(edges + "\"a\nb\";c;1\n\"a\"b;c;1\n" + edges, weighted),
              HasSubstr("line 203: a quoted cell"));

  // These lines are sound in themselves, and only contradict a line of an earlier piece.
  EXPECT_THAT(read_in_all_ways(edges + "a;b;1,5\n" + edges + "a;b;1.5\na\n" + edges, weighted),
              HasSubstr("line 402: the weight '1.5' is ambiguous"));
  const std::string events = "user,item,time\n" + repeated("u,i,1/1/2024\n", 100);
  const std::string more = repeated("u,i,2/2/2024\n", 100);
  EXPECT_THAT(
      read_in_all_ways(events + "u,i,13/1/2024\n" + more + "u,i,1/13/2024\n" + more, ItemOptions()),
      HasSubstr("line 203: the day and month"));
  EXPECT_THAT(read_in_all_ways(events + repeated("u,i,7\n", 200), ItemOptions()),
              HasSubstr("line 102: the times mix"));
}

}  // namespace
}  // namespace firth
