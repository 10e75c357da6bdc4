#include <fmt/format.h>

#include <cmath>
#include <sstream>

#include "base/key_table.h"
#include "support/support.h"

namespace firth {
namespace {

class Items : public testing::Test {
 protected:
  Items() {
    options.method = ItemMethod::kSkipgram;
    options.dim = 16;
    options.min_count = 1;
  }

  VectorModel train(const std::string& table) {
    return train_items({folder.write("events", table)}, options, {.threads = 1});
  }

  // As a checkpoint keeps them, with "/" after each.
  std::string sequences(const std::string& table) {
    const Folder own;
    const VectorModel model =
        train_items({own.write("events", table)}, options, {.checkpoint = own / "a"});
    const std::string bytes = read_file(own / own.names().at(1));
    std::string text;
    for (const Id id : std::span(reinterpret_cast<const Id*>(bytes.data()), bytes.size() / 4))
      text += id < model.size() ? std::string(model.key(id)) + " " : "/ ";
    return text;
  }

  Folder folder;
  ItemOptions options;
};

TEST_F(Items, EventsAreOrderedAndSplitAtGaps) {
  const std::string table =
      "user,item,time\nu,7,900\nv,A,5\nu,007,9\nu,a,10\nv,red fox,1\nu,A,70\n";
  EXPECT_EQ(sequences(table), "007 a A 7 / red fox A / ");
  options.gap = "1m";
  EXPECT_EQ(sequences(table), "007 a A / 7 / red fox A / ");
  const VectorModel model = train(table);
  EXPECT_THAT(model.account().events,
              ElementsAre(Pair("longest_sequence", 3), Pair("sequences", 3), Pair("users", 2)));
  EXPECT_EQ(model.account().untrained, 1);
  EXPECT_FALSE(model.is_trained(*model.find("7")));
  options.hold_out = true;
  EXPECT_EQ(sequences(table), "007 a A / red fox / ");
}

TEST_F(Items, TheTableDoesNotOrderABasket) {
  for (const std::string header : {"user,item,time\n", "basket,item,note\n"}) {
    std::string rising = header;
    std::string falling = header;
    std::string sorted;
    for (char item = 'a'; item <= 'p'; ++item) {
      rising += fmt::format("u,{},1\n", item);
      falling += fmt::format("u,{:c},1\n", 'a' + 'p' - item);
      (sorted += item) += ' ';
    }
    EXPECT_EQ(sequences(rising), sequences(falling));
    EXPECT_NE(sequences(rising), sorted + "/ ");
  }
}

TEST_F(Items, TheWholeLastBasketIsHeldOut) {
  options.hold_out = true;
  EXPECT_EQ(sequences("user,item,time\nu,a,1\nu,b,2\nu,c,3\nu,d,3\n"), "a b / ");
}

TEST_F(Items, TablesAsPeopleSaveThemGiveTheSameSequences) {
  options.gap = "2d";
  for (const char* saved :
       {"user,item,time\nu,b,1705276800\nu,a,1705190400\nu,c,1706745600\n",
        "userId\tSKU\ttime\r\nu\tb\t1705276800000\r\nu\ta\t1705190400000\r\nu\tc\t1706745600000",
        "\uFEFFSales\n\nDate;Product ID;USER\n15.01.2024;b;u\n;;\n14.01.2024;a;u\n01.02.2024;c;u\n",
        "user,note,item,time\nu,\"x,\ny\",b,1/15/2024 1:00 AM\nu,,a,1/14/2024\nu,,\"c\",2/1/2024\n",
        "user|item|time\nu|b|2024-01-14T23:00:00-02:00\nu|a|2024-01-14 23:30Z\nu|c|1 Feb 2024\n"}) {
    EXPECT_EQ(sequences(saved), "a b / c / ") << saved;
  }
  options.user_column = "3";
  options.item_column = "1";
  options.time_column = "2";
  EXPECT_EQ(sequences("b 20 u\na 10 u\n"), "a b / ");
}

TEST_F(Items, WhatIsAmbiguousOrBrokenIsNamed) {
  for (const auto& [table, cause] : std::map<std::string, std::string>{
           {"user,item,time\nu,a,01/02/2024\nu,b,02/01/2024\n", "its day or its month first"},
           {"user,item,time\nu,a,1\nu,b,soon\n", "line 3"},
           {"user,item,time\nu,a,2023-02-29\n", "neither a number nor a date"},
           {"user,item,time\nu,a,24-01-15\n", "a clear year"},
           {"user\titem\nu\t\"a\nu\tb\nu\t15\"\n", "closes 2 lines below"},
           {"user,item,time\nu,a,b,1\n", "expected 3 cells"},
           {"user,item,time\nu,\"a,1\nu,b,2\n", "line 2"},
           {"user,item,time\nu,,1\n", "every row lacks"},
           {"user,session,item\nu,s,a\n", "--user-column"},
           {"who,item\nu,a\n", "--user-column"},
           {"user,item\nu,a\nv,b\n", "no sequence has two"}}) {
    EXPECT_THAT(message_of<DataError>([&] { train(table); }), HasSubstr(cause));
  }
}

TEST_F(Items, AnItemThatMeetsOnlyItselfIsUntrained) {
  const VectorModel model = train("user,item\nu,a\nu,a\nu,b\n" + repeated("v,x\n", 5));
  EXPECT_EQ(model.account().untrained, 1);
  EXPECT_FALSE(model.is_trained(*model.find("x")));
}

TEST_F(Items, AWholeWindowPairsAllOfABasket) {
  std::string table = "basket,item\n";
  for (int i = 0; i < 43; ++i) table += (i < 40 ? "big," : "small,") + std::to_string(i) + "\n";
  options.window = ItemOptions::kWholeSequence;
  options.epochs = 1;
  EXPECT_EQ(train(table).account().predictions, 6 * (40 * 39 + 3 * 2));
}

TEST_F(Items, HeldOutScoresEqualThoseFromTheNeighbours) {
  const std::string table = planted_events(10, 20, 300, 6);
  options.hold_out = true;
  const VectorModel model = train(table);
  std::map<std::string, std::vector<std::string>> histories;
  std::istringstream rows(table.substr(table.find('\n')));
  for (std::string row; rows >> row;)
    histories[row.substr(0, row.find(','))].push_back(row.substr(row.find(',') + 1));

  // A user whose last item is no new one is not scored.
  std::erase_if(histories, [](const auto& each) {
    return std::ranges::count(each.second, each.second.back()) > 1;
  });
  const auto users = static_cast<double>(histories.size());
  std::map<std::string, double> expected = {{"users", users}};
  for (auto& [user, seen] : histories) {
    const std::string last = seen.back();
    seen.pop_back();
    std::vector<std::string> near;
    for (const Neighbour& each : model.similar(seen.back(), 200)) near.push_back(each.key);
    for (auto [prefix, list] :
         {std::pair<std::string, decltype(near)>("", near), {"popular_", keys_of(model)}}) {
      std::erase_if(list,
                    [&own = seen](const auto& key) { return std::ranges::count(own, key) > 0; });
      const auto place = std::ranges::find(list, last) - list.begin();
      expected[prefix + "hit_rate"] += place < 10 ? 1 / users : 0;
      expected[prefix + "ndcg"] += place < 10 ? 1 / std::log2(place + 2) / users : 0;
    }
  }
  for (const auto& [name, score] : expected)
    EXPECT_NEAR(model.account().held_out.at(name), score, 1e-9);
  EXPECT_GT(expected["hit_rate"], 4 * expected["popular_hit_rate"]);
}

}  // namespace
}  // namespace firth
