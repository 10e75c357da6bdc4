#include "kinds/graph/link_pairs.h"

#include "base/progress.h"
#include "base/workers.h"
#include "eval/regression.h"
#include "formats/edges.h"
#include "kinds/graph/graph_tables.h"
#include "kinds/graph/link_model.h"

namespace firth {

Account score_node_pairs(const ModelFile& model, const std::vector<Path>& inputs,
                         const PredictOptions& options, const Monitor& monitor,
                         const TakePrediction& take) {
  constexpr std::size_t kPairsAtOnce = 1 << 20;
  if (options.top || !options.keep.empty() || !options.id_column.empty())
    fail<OptionError>(
        "--top, --keep and --id-column do not apply to pairs of nodes; see firth recommend");
  EdgeFormat format = edge_format(model, options, options.source_column, options.target_column);
  const std::size_t threads = thread_count(options.threads);
  const LinkModel links(model, threads, monitor);
  format.of_pairs = true;
  RowTally tally(monitor);
  Edges pairs{ScratchAllocator<Edge>(default_scratch({}))};
  read_edges(divide_tables(inputs, format.encoding, Communicator(Group())), format, tally, pairs);
  tally.report_warnings();
  if (pairs.empty()) warn(monitor, "the input has no pair of nodes");

  const KeyTable& names = tally.scan.words.keys;
  std::vector<std::optional<Id>> ids(names.size());
  for (Id name = 0; name < names.size(); ++name) ids[name] = model.find(names[name]);
  std::uint64_t unknown = 0;
  std::string example;
  ProgressCounter progress(Progress::Stage::kInferring, pairs.size());
  for (std::size_t first = 0; first < pairs.size(); first += kPairsAtOnce) {
    const auto some = std::span(pairs).subspan(first, std::min(kPairsAtOnce, pairs.size() - first));
    std::vector<float> probabilities(some.size());
    std::vector<std::size_t> scored;
    std::vector<Id> ends;
    for (std::size_t i = 0; i < some.size(); ++i) {
      const std::optional<Id> source = ids[some[i].from];
      const std::optional<Id> target = ids[some[i].to];
      if (!source || !target) {
        probabilities[i] = std::numeric_limits<float>::quiet_NaN();
        if (unknown++ == 0) example = excerpt(names[source ? some[i].to : some[i].from]);
      } else if (links.graph.may_link(*source, *target)) {
        scored.push_back(i);
        ends.insert(ends.end(), {*source, *target});
      }
    }
    links.graph.for_each_pair(ends, threads, [&](std::size_t pair, const LinkFeatures& features) {
      probabilities[scored[pair]] = static_cast<float>(sigmoid(links.weights.log_odds(features)));
      progress.add();
    });
    for (std::size_t i = 0; i < some.size(); ++i)
      take({names[some[i].from], names[some[i].to], probabilities[i]});
  }
  if (unknown > 0) {
    warn(monitor, "there is no probability for {} of {}, since the model lacks a node such as {}",
         unknown, plural(pairs.size(), "pair"), example);
  }
  Account account = tally.scan.account;
  account.graph = {{"pairs", pairs.size()}, {"unknown_pairs", unknown}};
  return account;
}

}  // namespace firth
