// The search is exact. Nodes within three steps of the source are scored one by one. For any other,
// the score is a bias plus a multiple of the cosine, so the kernel of neighbour search finds them.

#include "kinds/graph/link_lists.h"

#include <atomic>
#include <cmath>
#include <numeric>

#include "base/workers.h"
#include "eval/regression.h"
#include "formats/input_part.h"
#include "kernels/nearest.h"
#include "kinds/graph/link_model.h"

namespace firth {
namespace {

constexpr std::size_t kSourcesPerBatch = 96;

// One source's best targets so far. Their scores lack the source's own part.
struct BestLinks : TopMatches {
  std::vector<bool> is_near;
};

// Threads may share it.
class LinkSearch {
 public:
  explicit LinkSearch(const RecommendRequest& request)
      : links_(request.model, request.search.threads, request.monitor),
        graph_(links_.graph),
        top_(request.options.top),
        repeats_(request.options.repeats),
        cosine_weight_(links_.weights.of_feature[kLinkCosine]),
        rows_(request.model.size(),
              1 + (cosine_weight_ == 0 ? 0 : vector_table(request.model).width())),
        biases_(request.model.size()),
        is_allowed_(request.model.size()) {
    for (Id node = 0; node < rows_.rows(); ++node) {
      const std::span<const float> vector = graph_.vector(node);
      if (!vector.empty()) copy_unit(vector, rows_[node].first(vector.size()));
      rows_[node].back() = biases_[node] = links_.weights.log_odds(graph_.of_node(node, true));
    }
    const auto trained = trained_flags(request.model).all();
    for (std::size_t i = 0; i < request.search.among.count; ++i) {
      const Id node = request.search.among[i];
      if (trained[node] == 0 && graph_.undirected()[node].empty()) continue;
      is_allowed_[node] = true;
      targets_[side_number(graph_.sides(), node)].push_back(node);
    }
    for (std::vector<Id>& nodes : targets_)
      std::ranges::stable_sort(nodes, std::greater(), [this](Id node) { return biases_[node]; });
  }

  const Graph& undirected() const { return graph_.undirected(); }

  void find(std::span<const Id> sources, PathCounter& counter,
            std::span<std::vector<Match>> lists) const {
    std::vector<BestLinks> best(sources.size());
    Matrix<float> queries(sources.size(), rows_.width());
    for (std::size_t i = 0; i < sources.size(); ++i) {
      std::ranges::transform(rows_[sources[i]], queries[i].begin(),
                             [this](float value) { return cosine_weight_ * value; });
      queries[i].back() = 1;
      offer_near(sources[i], {queries[i].data(), queries.stride()}, counter, best[i]);
    }
    for (const std::vector<Id>& targets : targets_) offer_far(sources, queries, targets, best);
    for (std::size_t i = 0; i < sources.size(); ++i) {
      const float own = links_.weights.log_odds(graph_.of_node(sources[i], false)) + constant();
      lists[i] = best[i].take_sorted();
      for (Match& match : lists[i]) match.score += own;
    }
  }

 private:
  float constant() const { return links_.weights.of_feature[kLinkConstant]; }

  void offer_near(Id source, std::span<const float> query, PathCounter& counter,
                  BestLinks& best) const {
    best.is_near.resize(biases_.size());
    best.is_near[source] = true;
    counter.start_at(source);
    for (const Id target : counter.count_all()) {
      best.is_near[target] = true;
      if (!is_allowed_[target] || !graph_.may_link(source, target)) continue;
      const LinkFeatures paths = graph_.of_pair(source, target, counter.counted(target));
      const float by_paths = links_.weights.log_odds(paths) - constant();
      if (by_paths + biases_[target] + std::abs(cosine_weight_) < best.floor) continue;
      const float score = by_paths + padded_dot(rows_[target].data(), query);
      if (score >= best.floor && (repeats_ || !graph_.is_linked(source, target)))
        best.offer({target, score}, top_);
    }
  }

  // The targets are in order of falling bias, so the scan ends once no cosine can make up for it.
  void offer_far(std::span<const Id> sources, const Matrix<float>& queries,
                 std::span<const Id> targets, std::span<BestLinks> best) const {
    if (targets.empty()) return;
    std::vector<float> floors(sources.size(), std::numeric_limits<float>::max());
    for (std::size_t i = 0; i < sources.size(); ++i) {
      if (graph_.sides().empty() || graph_.may_link(sources[i], targets[0]))
        floors[i] = best[i].floor;
    }
    const Candidate offer = [&](std::size_t i, std::size_t row, float score) {
      if (best[i].is_near[targets[row]]) return;
      best[i].offer({targets[row], score}, top_);
      floors[i] = best[i].floor;
    };
    Matrix<float> rows(kRowsPerScan, rows_.width());
    while (!targets.empty() &&
           biases_[targets[0]] + std::abs(cosine_weight_) > std::ranges::min(floors)) {
      const std::size_t count = std::min(kRowsPerScan, targets.size());
      for (std::size_t row = 0; row < count; ++row)
        std::ranges::copy(rows_[targets[row]], rows[row].begin());
      scan_rows(queries, rows, count, floors, offer);
      targets = targets.subspan(count);
    }
  }

  LinkModel links_;
  const LinkGraph& graph_;
  std::size_t top_;
  bool repeats_;
  float cosine_weight_;
  Matrix<float> rows_;         // Each node's unit vector, if the cosine counts, and then its bias.
  std::vector<float> biases_;  // The part of the score that is the target's alone.
  std::vector<bool> is_allowed_;
  std::array<std::vector<Id>, 2> targets_;  // The allowed ones, of each side.
};

std::vector<Id> nodes_to_serve(const RecommendRequest& request) {
  const ModelFile& model = request.model;
  const RecommendOptions& options = request.options;
  if (!options.basket.empty() || !options.user_column.empty() || !options.item_column.empty() ||
      !options.time_column.empty() || !options.basket_column.empty() ||
      !options.weight_column.empty() || !options.time_format.empty() || options.date_order ||
      !options.separator.empty() || options.header || options.quoting ||
      !options.encoding.empty()) {
    fail<OptionError>(
        "{} is a graph, which takes a list of nodes or --user, and not --basket or the flags of a "
        "table",
        model.name());
  }
  if (request.search.recall) {
    fail<OptionError>(
        "{} is a graph, whose lists come from counting paths and not from a search of vectors; "
        "leave --approximate and --recall out",
        model.name());
  }
  if (!options.user.empty()) {
    std::string buffer;
    for (const Side side : {Side::kNeither, Side::kLeft}) {
      if (const auto node = model.find_typed(key_on(side, options.user, buffer))) return {*node};
    }
    fail<KeyError>("{} is not among the model's {} nodes; add its edges by training with --init",
                   excerpt(options.user), model.size());
  }
  std::vector<Id> nodes(request.inputs.empty() ? model.size() : 0);
  std::iota(nodes.begin(), nodes.end(), 0);
  for (const Path& input : files_named(request.inputs))
    std::ranges::copy(read_key_list(model, input, request.monitor), std::back_inserter(nodes));
  std::ranges::sort(nodes);
  nodes.erase(std::ranges::unique(nodes).begin(), nodes.end());
  return nodes;
}

}  // namespace

Account recommend_links(const RecommendRequest& request, const TakeList& take) {
  const std::vector<Id> nodes = nodes_to_serve(request);
  const LinkSearch search(request);
  const std::size_t threads =
      std::min(request.search.threads, divide_up(nodes.size(), kSourcesPerBatch));
  std::vector<PathCounter> counters(threads, PathCounter(search.undirected()));
  const std::size_t longest = std::min<std::size_t>(request.options.top, request.model.size());
  const std::size_t at_once =
      threads * kSourcesPerBatch * std::clamp<std::size_t>(4096 / longest, 1, 16);
  ProgressCounter progress(Progress::Stage::kSearching, nodes.size());
  for (std::size_t first = 0; first < nodes.size(); first += at_once) {
    const auto sources = std::span(nodes).subspan(first, std::min(at_once, nodes.size() - first));
    std::vector<std::vector<Match>> lists(sources.size());
    std::atomic<std::size_t> next = 0;
    run_workers(threads, [&](std::size_t worker, const std::stop_token& failed) {
      for (std::size_t at = 0;
           (at = next.fetch_add(kSourcesPerBatch)) < sources.size() && !failed.stop_requested();) {
        const std::size_t count = std::min(kSourcesPerBatch, sources.size() - at);
        search.find(sources.subspan(at, count), counters[worker],
                    std::span(lists).subspan(at, count));
        progress.add(count);
      }
    });
    for (std::size_t i = 0; i < sources.size(); ++i) take(request.model.key(sources[i]), lists[i]);
  }
  return {.graph = {{"lists", nodes.size()}}};
}

}  // namespace firth
