#include "kinds/graph/graph_corpus.h"
#include "kinds/items/item_corpus.h"
#include "support/support.h"

namespace firth {
namespace {

class TablesOnRanks : public testing::Test {
 protected:
  std::string rows(const std::string& header, std::size_t count) {
    Random random(1, Stream::kTest);
    std::string text = header;
    while (count-- > 0) {
      text += fmt::format("n{},n{},{}\n", random.below(90), random.below(1 + random.below(300)),
                          random.below(50));
    }
    return text;
  }

  static std::string keys_and_account(const Corpus& corpus) {
    const Account& account = corpus.account;
    return testing::PrintToString(std::tuple(
        corpus.vocabulary.keys.bytes(), corpus.vocabulary.counts.size(),
        bytes_of(std::span(corpus.vocabulary.counts)), bytes_of(std::span(corpus.frequencies)),
        account.records, account.dropped, account.graph, account.events));
  }

  // Users come in another order on each number of ranks.
  static std::multiset<std::string> records_of(std::string_view ids) {
    std::multiset<std::string> records;
    std::string record;
    for (; !ids.empty(); ids.remove_prefix(sizeof(Id))) {
      record += ids.substr(0, sizeof(Id));
      if (record.ends_with(bytes_of(std::span(&kEndOfRecord, 1))))
        records.insert(std::exchange(record, {}));
    }
    return records;
  }

  Folder folder;
};

TEST_F(TablesOnRanks, EveryRankGetsTheGraphOfOneProcess) {
  const std::vector inputs = {folder.write("edges.csv", rows("source,target,weight\n", 4000))};
  GraphOptions options;
  options.method = GraphMethod::kLine;
  options.weighted = options.hold_out = true;
  const auto described = [&](std::size_t ranks) {
    std::vector<std::string> graphs(ranks);
    std::string of_root;
    Group::run_as_threads(ranks, [&](const Group& group) {
      GraphOptions own = options;
      WordFilter filter({}, {}, {});
      const Corpus corpus =
          read_graph({inputs, filter, nullptr, {1, folder.path(), {}, group}}, own);
      const auto& size = corpus.account.graph;
      const Graph& graph = corpus.graph;
      graphs[group.rank()] = fmt::format(
          "{} {} {}{}{}", size.at("nodes"), size.at("edges"), bytes_of(std::span(graph.offsets)),
          bytes_of(std::span(graph.targets)), bytes_of(std::span(graph.weights)));
      if (group.rank() == 0)
        of_root = keys_and_account(corpus) + std::string(bytes_of(std::span(corpus.held_out)));
    });
    EXPECT_EQ(std::ranges::count(graphs, graphs[0]), ranks);
    return graphs[0] + of_root;
  };
  for (const std::size_t ranks : {2, 5}) EXPECT_TRUE(described(ranks) == described(1));
}

TEST_F(TablesOnRanks, EventsGiveTheSequencesOfOneProcess) {
  const std::vector inputs = {folder.write("events.csv", rows("user,item,time\n", 4000))};
  ItemOptions options;
  options.hold_out = true;
  TextOptions rules;
  rules.min_count = 4;
  const auto described = [&](std::size_t ranks) {
    std::vector<std::string> texts(ranks);
    std::string of_root;
    std::string held_out;
    Group::run_as_threads(ranks, [&](const Group& group) {
      const Corpus corpus =
          read_items(inputs, options, 3, WordFilter(rules, {}, {}), {1, folder.path(), {}, group});
      corpus.text.stream([&](std::string_view ids) { texts[group.rank()] += ids; });
      if (group.rank() != 0) return;
      of_root = keys_and_account(corpus);
      held_out = bytes_of(std::span(corpus.held_out));
    });
    std::string text;
    for (const std::string& each : texts) text += each;
    EXPECT_EQ(records_of(held_out).size(), 1 + 3 * 90);
    return std::tuple(of_root, records_of(text), records_of(held_out));
  };
  for (const std::size_t ranks : {2, 5}) EXPECT_TRUE(described(ranks) == described(1));
}

}  // namespace
}  // namespace firth
