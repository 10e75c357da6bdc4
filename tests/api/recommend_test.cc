// The recommender: --method history, and what is made of its models.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <set>
#include <sstream>

#include "support/support.h"

namespace firth::recommender {

using testing::Contains;
using testing::Each;
using testing::Not;
using testing::SizeIs;
using testing::StartsWith;
using Rows = std::vector<std::string>;

// Each user keeps to one of four groups of twelve items, and buys two of them on each day.
Rows purchases(std::size_t users, int first_day, int days) {
  Random random(1, Stream::kTest, first_day);
  Rows rows;
  for (std::size_t user = 0; user < users; ++user) {
    for (int turn = 0; turn < 2 * days; ++turn) {
      rows.push_back(fmt::format("u{},g{}w{},{}", user, user % 4, random.below(12),
                                 100 * (first_day + turn / 2) + user % 50));
    }
  }
  return rows;
}

Rows keys_in(const std::vector<Neighbour>& list) {
  Rows keys;
  for (const Neighbour& each : list) keys.push_back(each.key);
  return keys;
}

class Recommender : public testing::Test {
 protected:
  Recommender() {
    options.method = ItemMethod::kHistory;
    options.dim = 16;
    options.negative = 16;
    options.epochs = 8;
  }

  Path table(const Rows& rows, const std::string& header = "user,item,time") {
    return folder.write(fmt::format("table{}.csv", ++tables),
                        fmt::format("{}\n{}\n", header, fmt::join(rows, "\n")));
  }

  VectorModel train(const Path& events) {
    return train_items({events}, options, {.output = folder / "m", .threads = 1},
                       collect(warnings));
  }

  // Each user's items, as `recommend_to` writes them.
  std::map<std::string, Rows> lists(const Model& model, const std::vector<Path>& events,
                                    const RecommendOptions& how = {}) {
    model.recommend_to(events, folder / "lists.csv", how, collect(warnings));
    std::istringstream lines(read_file(folder / "lists.csv"));
    std::map<std::string, Rows> all;
    std::string user;
    std::string rank;
    std::string item;
    for (std::getline(lines, user); std::getline(lines, user, ','); std::getline(lines, rank)) {
      std::getline(std::getline(lines, rank, ','), item, ',');
      all[user].push_back(item);
      EXPECT_EQ(rank, std::to_string(all[user].size()));
    }
    return all;
  }

  static RecommendOptions one(std::string user, Rows basket = {}, std::int64_t top = 4) {
    return {{.top = top, .threads = 1}, false, std::move(user), std::move(basket)};
  }

  Path attributes() {
    Rows rows = {"fresh,Group 2,Newcomer", "odd,unheard,"};
    for (int i = 0; i < 48; ++i)
      rows.push_back(fmt::format("g{0}w{1},group {0},Thing{2}", i % 4, i / 4, i));
    return table(rows, "id,Kind,title");
  }

  Folder folder;
  int tables = 0;
  ItemOptions options;
  std::vector<std::string> warnings;
  Rows usual = purchases(300, 0, 3);
};

TEST_F(Recommender, ListsAreOfTheUsersGroupWithoutWhatTheyHad) {
  const VectorModel model = train(table(usual));
  EXPECT_THAT(warnings, IsEmpty());
  const auto all = lists(model, {}, {{.top = 4}});
  ASSERT_EQ(all.size(), 300);
  for (const auto& [user, list] : all) {
    EXPECT_THAT(list, AllOf(SizeIs(4),
                            Each(StartsWith(fmt::format("g{}", std::stoi(user.substr(1)) % 4)))));
    for (const std::string& item : list)
      EXPECT_THAT(usual, Not(Contains(StartsWith(fmt::format("{},{},", user, item)))));
  }
  EXPECT_EQ(keys_in(model.recommend(one("u7"))), all.at("u7"));
  EXPECT_EQ(lists(model, {table(usual)}, {{.top = 4}}), all);
}

TEST_F(Recommender, NewUsersAndBasketsAreServed) {
  const VectorModel model = train(table(usual));
  const Rows for_basket = keys_in(model.recommend(one("", {"g2w1", "g2w3", "g2w1"})));
  EXPECT_THAT(for_basket, AllOf(Each(StartsWith("g2")), Not(Contains("g2w1"))));
  const auto given = lists(model,
                           {table({"new,a,g2w3", "new,a,g2w1", ",b,g2w1", ",b,g2w3", "lost,c,what"},
                                  "user,basket,item")},
                           {{.top = 4}});
  EXPECT_EQ(given.at("new"), for_basket);
  EXPECT_EQ(given.at("b"), for_basket);
  EXPECT_THAT(given.at("lost"), SizeIs(4));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("1 of 3 lists has no item")));

  // A basket is not the user who happens to have its id.
  const RecommendOptions again = {{.top = 4}, true};
  EXPECT_EQ(lists(model, {table({"u1,g2w1", "u1,g2w3"}, "order_id,item")}, again).at("u1"),
            for_basket);

  // A known user's new events follow the old ones.
  const std::string next = keys_in(model.recommend(one("u1")))[0];
  EXPECT_THAT(lists(model, {table({"u1," + next + ",900"})}, {{.top = 3}}).at("u1"),
              AllOf(Each(StartsWith("g1")), Not(Contains(next))));
  EXPECT_THAT(message_of<OptionError>([&] { model.recommend({}); }), HasSubstr("--user"));
}

TEST_F(Recommender, RepeatsAndAmongDecideWhatMayBeListed) {
  for (int day = 4; day < 9; ++day) usual.push_back(fmt::format("u0,g0w5,{}00", day));
  const VectorModel model = train(table(usual));
  RecommendOptions how = one("u0");
  how.repeats = true;
  EXPECT_EQ(model.recommend(how)[0].key, "g0w5");
  how.among = folder.write("stock", "g1w1\ng0w5\n");
  EXPECT_THAT(keys_in(model.recommend(how)), ElementsAre("g0w5", "g1w1"));
  how.repeats = false;
  EXPECT_THAT(keys_in(model.recommend(how)), ElementsAre("g1w1"));
}

TEST_F(Recommender, TheLatestItemCountsMost) {
  Rows rows;
  for (int user = 0; user < 600; ++user) {
    for (int step = 0; step < 4; ++step)
      rows.push_back(fmt::format("u{},i{}", user, (user + step) % 30));
  }
  const VectorModel model = train(table(rows, "user,item"));
  const auto all = lists(model, {table({"a,i3", "a,i20", "b,i20", "b,i3"}, "user,item")});
  EXPECT_THAT(all.at("a")[0], testing::AnyOf("i19", "i21"));
  EXPECT_THAT(all.at("b")[0], testing::AnyOf("i2", "i4"));
}

TEST_F(Recommender, WhatSellsNowGoesBeforeWhatOnceDid) {
  for (int user = 0; user < 300; ++user) {
    const bool is_late = user % 50 >= 40;
    if (user % 50 < 25 || is_late)
      usual.push_back(fmt::format("u{},{},{}", user, is_late ? "winter" : "summer",
                                  user % 50 + (is_late ? 200 : 0)));
  }
  RecommendOptions how = one("stranger");
  how.among = folder.write("stock", "summer\nwinter\n");
  const VectorModel model = train(table(usual));
  EXPECT_GT(model.count(*model.find("summer")), 2 * model.count(*model.find("winter")));
  EXPECT_THAT(keys_in(model.recommend(how)), ElementsAre("winter", "summer"));
}

TEST_F(Recommender, TheOrderOfRowsChangesNothing) {
  options.hold_out = true;
  const VectorModel first = train(table(usual));
  Random(2, Stream::kTest).shuffle(usual);
  const VectorModel second = train(table(usual));
  EXPECT_EQ(keys_of(second), keys_of(first));
  EXPECT_EQ(copy_of(second.vectors()), copy_of(first.vectors()));
  EXPECT_EQ(second.account().held_out, first.account().held_out);
}

TEST_F(Recommender, GuestsDoNotWeakenTheItemToItemBaseline) {
  options.min_count = 1;
  options.epochs = 1;
  const std::string header = "user,basket,item,time";
  Rows rows = {"u,1,tea,1", "v,2,tea,1", "v,2,milk,1"};
  for (int guest = 3; guest < 9; ++guest) {
    for (const char* item : {"tea", "nails"}) rows.push_back(fmt::format(",{},{},1", guest, item));
  }
  const VectorModel model = train(table(rows, header));
  for (const std::string next : {"milk", "nails"}) {
    const auto scores = model.score_events({table({"u,9," + next + ",2"}, header)}, {{.top = 1}});
    EXPECT_EQ(scores.at("item_to_item_hit_rate"), 1) << next;
  }
}

TEST_F(Recommender, BasketsWeightsAndGuestsAreCounted) {
  options.min_count = 1;
  options.weight_column = "n";
  const std::string header = "customer,invoice,sku,n,time";
  const Account account = train(table({"u,1,a,1,10", "u,1,b,2,11", "u,1,a,3,12", "u,2,c,1,20",
                                       "u,3,c,-1,30", ",4,a,1,40", ",4,d,1,40", ",,a,1,50"},
                                      header))
                              .account();
  EXPECT_THAT(account.events,
              ElementsAre(Pair("baskets", 3), Pair("guest_baskets", 1), Pair("longest_sequence", 3),
                          Pair("sequences", 2), Pair("users", 1)));
  EXPECT_THAT(account.dropped_rows,
              ElementsAre(Pair("missing_user", 1), Pair("weight_not_positive", 1)));
  EXPECT_EQ(account.untrained, 0);
  EXPECT_THAT(message_of<DataError>([&] { train(table({"u,1,a,many,1"}, header)); }),
              HasSubstr("line 2: the weight 'many'"));
}

TEST_F(Recommender, AHeavierEventCountsForMore) {
  const VectorModel model = train(table(usual));
  RecommendOptions how = {{.top = 4}};
  how.weight_column = "n";
  const auto all = lists(
      model,
      {table({"a,g0w1,1,50", "a,g1w1,1,1", "b,g0w1,1,1", "b,g1w1,1,50"}, "user,item,time,n")}, how);
  EXPECT_THAT(all.at("a"), Each(StartsWith("g0")));
  EXPECT_THAT(all.at("b"), Each(StartsWith("g1")));
}

TEST_F(Recommender, AnItemWithOnlyAttributesIsPlacedAndRecommended) {
  options.attributes = attributes();
  options.name_column = "title";
  const VectorModel model = train(table(usual));
  EXPECT_EQ(model.count(*model.find("fresh")), 0);
  EXPECT_EQ(model.name(*model.find("fresh")), "Newcomer");
  EXPECT_FALSE(model.is_trained(*model.find("odd")));
  EXPECT_THAT(keys_in(model.similar("fresh", 5)), Each(StartsWith("g2")));
  EXPECT_THAT(keys_in(model.recommend(one("u2", {}, 12))), Contains("fresh"));
  EXPECT_THAT(keys_in(model.recommend(one("u1"))), Not(Contains("fresh")));

  model.infer_to({table({"GROUP 2,later", "other,lost"}, "kind,item")}, folder / "new.csv");
  const std::string inferred = read_file(folder / "new.csv");
  EXPECT_THAT(inferred, HasSubstr(fmt::format("later,0,{}\n", fmt::join(model["fresh"], ","))));
  EXPECT_THAT(inferred, HasSubstr("lost,1,0,0,"));

  // An update keeps the attributes and the names without being given them again.
  options.attributes.clear();
  options.name_column.clear();
  options.init = folder / "m";
  const VectorModel updated = train(table(purchases(20, 3, 1)));
  EXPECT_EQ(updated.name(*updated.find("fresh")), "Newcomer");
  EXPECT_THAT(keys_in(updated.similar("fresh", 5)), Each(StartsWith("g2")));
}

TEST_F(Recommender, AttributesThatCannotBeMeantAreRefused) {
  options.attributes = table({"1,red", "2,red"}, "item,colour");
  EXPECT_THAT(message_of<DataError>([&] { train(table(usual)); }), HasSubstr("lists no item"));
  options.attributes = attributes();
  options.name_column = "label";
  EXPECT_THAT(message_of<DataError>([&] { train(table(usual)); }), HasSubstr("'label'"));
  EXPECT_THROW(train_items({table(usual)}, options, {.output = options.attributes}), Error);
  EXPECT_THAT(read_file(options.attributes), StartsWith("id,Kind"));
}

TEST_F(Recommender, DailyUpdatesCarryCountsAndKeepOldRows) {
  train(table(usual));
  options.init = folder / "m";
  std::optional<VectorModel> model;
  for (int day = 3; day < 9; ++day) {
    Rows rows = purchases(4, day, 1);
    rows.push_back(fmt::format("u{},novelty,{}00", 4 * day + 3, day));
    model = train(table(rows));
    EXPECT_EQ(model->find("novelty").has_value(), day >= 7) << day;
  }
  EXPECT_EQ(model->count(*model->find("novelty")), 6);
  EXPECT_THAT(keys_in(model->similar("novelty", 3)), Each(StartsWith("g3")));
  EXPECT_GT(share_of_own_group(*model), 0.95);
  EXPECT_THAT(keys_in(model->recommend(one("u298"))), Each(StartsWith("g2")));
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Recommender, EventsThatTheModelHasCountOnce) {
  for (const std::string header : {"user,item,time", "user,item,note"}) {
    options.init.clear();
    const VectorModel first = train(table(usual, header));
    options.init = folder / "m";
    const VectorModel again = train(table(usual, header));
    EXPECT_EQ(again.account().events.at("new_events"), 0);
    EXPECT_EQ(again.count(0), first.count(0));
    EXPECT_EQ(train(table({"u1,g1w1,999"}, header)).account().events.at("new_events"), 1);
  }
}

TEST_F(Recommender, ScoresEqualThoseOfTheListsThemselves) {
  const Rows later = purchases(300, 3, 1);
  const VectorModel model = train(table(usual));
  using Sets = std::map<std::string, std::set<std::string>>;
  Sets had;
  Sets takers;
  Sets wanted;
  const auto cells = [](const std::string& row) {
    const std::size_t comma = row.find(',');
    return std::pair(row.substr(0, comma), row.substr(comma + 1, row.rfind(',') - comma - 1));
  };
  for (const std::string& row : usual) {
    had[cells(row).first].insert(cells(row).second);
    takers[cells(row).second].insert(cells(row).first);
  }
  for (const std::string& row : later) {
    if (const auto [user, item] = cells(row); !had[user].contains(item)) wanted[user].insert(item);
  }
  const auto by_cosine = [&](const std::string& user, const std::string& item) {
    double sum = 0;
    for (const std::string& own : had[user]) {
      const auto both = std::ranges::count_if(
          takers[own], [&](const std::string& other) { return takers[item].contains(other); });
      sum += static_cast<double>(both) / std::sqrt(takers[own].size() * takers[item].size());
    }
    return sum;
  };

  auto own_lists = lists(model, {}, {{.top = 3}});
  std::map<std::string, double> sums;
  for (const auto& [user, items] : wanted) {
    Rows popular = keys_of(model);
    std::erase_if(popular, [&, &own = had[user]](const auto& item) { return own.contains(item); });
    std::multimap<double, std::string> ranked;
    for (const std::string& item : popular) {
      if (item[1] == (*items.begin())[1]) ranked.emplace(-by_cosine(user, item), item);
    }
    Rows similar;
    for (const auto& [score, item] : ranked) similar.push_back(item);
    for (const auto& [prefix, list] : std::map<std::string, Rows>{
             {"", own_lists[user]}, {"popular_", popular}, {"item_to_item_", similar}}) {
      double hits = 0;
      for (int place = 0; place < 3; ++place) {
        if (!items.contains(list[place])) continue;
        ++hits;
        sums[prefix + "ndcg"] +=
            1 / std::log2(place + 2) / (items.size() == 1 ? 1 : 1 + 1 / std::log2(3));
      }
      sums[prefix + "hit_rate"] += std::min(hits, 1.0);
      sums[prefix + "precision"] += hits / 3;
      sums[prefix + "recall"] += hits / static_cast<double>(items.size());
    }
  }
  const auto scores = model.score_events({table(later)}, {{.top = 3}});
  ASSERT_EQ(scores.at("users"), wanted.size());
  for (const auto& [name, sum] : sums)
    EXPECT_NEAR(scores.at(name), sum / scores.at("users"), 1e-9) << name;

  // Holding those baskets out is the same experiment.
  const auto at_ten = model.score_events({table(later)});
  usual.insert(usual.end(), later.begin(), later.end());
  options.hold_out = true;
  const VectorModel held = train(table(usual));
  for (const auto& [name, score] : held.account().held_out)
    EXPECT_EQ(score, at_ten.at(name)) << name;
  EXPECT_EQ(held.account().held_out.size(), 13);
}

TEST_F(Recommender, BasketsAloneHoldOutOneItemEach) {
  options.hold_out = true;
  const auto scores = train(table(usual, "basket,item,note")).account().held_out;
  EXPECT_EQ(scores.at("users"), 300);
  EXPECT_GT(scores.at("hit_rate"), 0.95);
  EXPECT_LT(scores.at("popular_hit_rate"), 0.4);

  options.hold_out = false;
  options.init = folder / "m";
  train(table(usual, "basket,item,note"));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("lacks its users' last baskets")));
}

TEST_F(Recommender, RanksReadTheEventsOfOneProcess) {
  options.attributes = attributes();
  options.weight_column = "time";
  options.name_column = "user";
  const std::vector inputs = {table(usual)};
  const VectorModel alone = train(inputs[0]);
  Group::run_as_threads(3, [&](const Group& group) {
    firth::train(group, inputs, options, {.output = folder / "ranks", .threads = 1});
  });
  const VectorModel model(folder / "ranks");
  ASSERT_EQ(keys_of(model), keys_of(alone));
  for (std::size_t id = 0; id < model.size(); ++id) EXPECT_EQ(model.name(id), alone.name(id));
  EXPECT_EQ(model.account().events, alone.account().events);
  EXPECT_EQ(model.account().predictions, alone.account().predictions);
  EXPECT_THAT(keys_in(model.recommend(one("u299"))), Each(StartsWith("g3")));
}

TEST_F(Recommender, AligningKeepsTheLists) {
  const VectorModel model = train(table(usual));
  options.seed = 2;
  const VectorModel rotated = align(model, train(table(usual))).model;
  const auto before = model.recommend(one("u5"));
  const auto after = rotated.recommend(one("u5"));
  ASSERT_EQ(after.size(), before.size());
  for (std::size_t i = 0; i < before.size(); ++i)
    EXPECT_NEAR(after[i].score, before[i].score, 1e-3);
}

TEST_F(Recommender, AModelOfSkipgramGoesByTheLastBasket) {
  options = {};
  options.gap = "1h";
  options.subsample = 0;
  options.name_column = "time";
  const VectorModel model = train(table(usual));
  EXPECT_EQ(model.name(0).empty(), false);
  EXPECT_EQ(keys_in(model.recommend(one("", {"g1w2"}))), keys_in(model.similar("g1w2", 4)));
  EXPECT_THAT(message_of<DataError>([&] { lists(model, {}); }), HasSubstr("--method history"));
}

TEST_F(Recommender, KeptFilesStillOpenAndResume) {
  const Path kept = Path(FIRTH_TEST_DATA) / "v2";
  for (const auto& file : std::filesystem::directory_iterator(kept)) {
    if (file.path().filename().string().starts_with("history."))
      std::filesystem::copy(file, folder.path());
  }
  const VectorModel resumed(resume(folder / "history.firth.checkpoint", {.threads = 1}));
  for (const VectorModel& model : {VectorModel(kept / "history.firth"), resumed}) {
    EXPECT_THAT(keys_in(model.recommend(one("u1", {}, 1))), ElementsAre(StartsWith("g1")));
    EXPECT_EQ(model.name(*model.find("g0w1")), "Thing 1");
    EXPECT_GT(model.account().held_out.at("users"), 0);
  }
}

}  // namespace firth::recommender
