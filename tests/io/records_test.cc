// Tables from a program's own memory, and tables that ranks divide among them.
#include "base/fail.h"
#include "formats/dates.h"
#include "formats/edges.h"
#include "formats/events.h"
#include "support/support.h"

namespace firth {
namespace {

class RowsInMemory final : public RecordSource {
 public:
  explicit RowsInMemory(std::vector<std::vector<Cell>> rows) : rows_(std::move(rows)) {}

  std::vector<std::string> columns() const override { return {"time", "note", "item", "user"}; }
  void select(std::span<const std::size_t> columns) override {
    EXPECT_THAT(copy_of(columns), ElementsAre(0, 2, 3));
  }
  bool next() override { return ++read_ <= rows_.size(); }
  Cell cell(std::size_t column) override { return rows_[read_ - 1][column]; }

 private:
  std::vector<std::vector<Cell>> rows_;
  std::size_t read_ = 0;
};

TEST(Records, AProgramTrainsFromItsOwnRows) {
  const auto at = [](double seconds) { return Timestamp{seconds}; };
  const RecordInput events("events", std::make_unique<RowsInMemory>(std::vector<std::vector<Cell>>{
                                         {at(0), {}, 7.0, "u"},
                                         {at(9000), {}, "oak", "u"},
                                         {at(30), {}, std::int64_t{8}, "u"},
                                         {at(40), {}, "elm", {}}}));
  ItemOptions options;
  options.min_count = 1;
  options.gap = "1m";
  std::vector<std::string> warnings;
  const VectorModel model = train_items({events.path()}, options, {}, collect(warnings));
  EXPECT_THAT(keys_of(model), ElementsAre("7", "oak", "8"));
  EXPECT_EQ(model.account().events.at("sequences"), 2);
  EXPECT_THAT(warnings, testing::Contains(HasSubstr("<events>, row 4: the user is missing")));
  EXPECT_THAT(message_of<OptionError>([&] { train_items({events.path()}); }), HasSubstr("once"));
}

TEST(Records, AnErrorCarriesItsOptions) {
  WordOptions options;
  options.encoding = "--dim";
  const Folder folder;
  try {
    train_words({folder.write("in", "oak")}, options);
    FAIL();
  } catch (const OptionError& error) {
    EXPECT_THAT(error.options(), ElementsAre("encoding"));
    EXPECT_THAT(
        MarkedMessage::of(error).spelled([](const std::string& name) { return "<" + name + ">"; }),
        AllOf(testing::StartsWith("<encoding> must"), testing::EndsWith("'--dim'")));
  }
}

TEST(Records, ParquetGoesToArrowOrNamesTheRemedy) {
  const Folder folder;
  EXPECT_THAT(
      message_of<DataError>([&] { train_words({folder.write("in", "PAR1\x15 cut short")}); }),
      HasSubstr(FIRTH_HAS_ARROW ? "cannot be read as Parquet" : "make parquet"));
}

// What each rank has read, as text.
std::vector<std::string> read_on_ranks(
    std::size_t ranks, const Path& file,
    const std::function<std::string(const InputPart&, RowTally&, const Communicator&)>& read) {
  std::vector<std::string> parts(ranks);
  Group::run_as_threads(ranks, [&](const Group& group) {
    const Communicator comm(group);
    const Monitor monitor;
    RowTally tally(monitor);
    parts[group.rank()] = read(divide_tables({&file, 1}, "", comm), tally, comm);
  });
  return parts;
}

TEST(Records, RanksDivideATableBetweenItsRows) {
  const auto edges_as_text = [](const InputPart& part, RowTally& tally, const Communicator&) {
    Edges edges;
    read_edges(part, {}, tally, edges);
    std::string text;
    for (const Edge& edge : edges)
      text +=
          fmt::format("{}>{} ", tally.scan.words.keys[edge.from], tally.scan.words.keys[edge.to]);
    return text;
  };
  const Folder folder;
  for (const auto& [content, divisible] : std::map<std::string, bool>{
           {"# A long comment\nto,from\nb,a\r\nc,b\r\n\r\n\"d\",c\re,d\nf,e", true},
           {"source,target,note\na,b\nb,c,\"\nx,y\n\"\nc,d\nd,e\ne,f\n", false},
           {gzipped("a b\nb c\nc d\nd e\ne f\n"), false}}) {
    for (const std::size_t ranks : {2, 3, 5, 11}) {
      const auto parts = read_on_ranks(ranks, folder.write("in", content), edges_as_text);
      EXPECT_EQ(fmt::to_string(fmt::join(parts, "")), "a>b b>c c>d d>e e>f ") << content << ranks;
      EXPECT_EQ(parts[0].size() < 20, divisible) << content << ranks;
    }
  }
}

TEST(Records, RanksAgreeOnTheOrderOfDayAndMonth) {
  const Folder folder;
  const Path file =
      folder.write("in", "user,item,time\nu,a,01/02/1970\nu,the last item,01/13/1970\n");
  const auto days = [](const InputPart& part, RowTally& tally, const Communicator& comm) {
    std::string text;
    for (const Event& event : read_events(part, {}, tally, comm).events)
      text += fmt::format("{} ", event.time / 86400);
    return text;
  };
  EXPECT_THAT(read_on_ranks(2, file, days), ElementsAre("1 ", "12 "));
}

TEST(Dates, AsPeopleWriteThem) {
  constexpr double kDay = 1706659200;  // 31 January 2024.
  for (const auto& [text, hours] :
       std::map<std::string, double>{{"January 31st, 2024", 0},
                                     {"Wed, 31st of Jan 24 at 3 p.m.", 15},
                                     {"Jan. 31, 2024 12:30\u202FAM", 0.5},
                                     {"31/Jan/2024:10:00:00 -0700", 17},
                                     {"2024-01-31 10:00:00.0+05:30", 4.5},
                                     {"2024-01-31t10:00z", 10},
                                     {"Wed Jan 31 2024 10:00:00 GMT+0100", 9},
                                     {"Wed Jan 31 10:00:00 PDT 2024", 17},
                                     {"2024年1月31日 10:00", 10},
                                     {"2024-01-30 24:00", 0},
                                     {"31.1.24, 10.15", 10.25}}) {
    EXPECT_EQ(parse_date(text).day_first, kDay + 3600 * hours) << text;
  }
  for (const char* text :
       {"2023-02-29", "24-01-15", "2024-01-31 10:00 IST", "2024-01-311", "12345"})
    EXPECT_FALSE(parse_date(text).day_first || parse_date(text).month_first) << text;
  EXPECT_EQ(parse_time("31|01|24 1.25", "%d|%m|%y %S.%f"), kDay + 1.25);
}

}  // namespace
}  // namespace firth
