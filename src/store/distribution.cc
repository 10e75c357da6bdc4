#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/alias_table.h"
#include "base/fail.h"
#include "firth/store.h"
#include "store/layout.h"

namespace firth {
namespace {

// Pooled sampling reuses each draw this many times, so that only one use in so many waits for
// memory or a network.
constexpr std::size_t kUses = 5;
// Its uses are this many steps apart: far enough that they meet different examples, and near enough
// that the row is still in the core's cache. Neighbouring uses lower the analogy score.
constexpr std::size_t kUseGap = 23;
// Keys that are at least this likely are on every rank most of the time anyway.
constexpr double kLeastCommonChance = 1e-4;

// Gives the whole weight of the rare keys to those that are at home here. Over all the ranks, each
// key is still drawn about as often as it should be.
std::vector<double> local_weights(std::span<const double> weights, const Group& group) {
  const Layout layout(group.size());
  const double common = kLeastCommonChance * std::reduce(weights.begin(), weights.end());
  double rare = 0;
  double rare_here = 0;
  for (Key key = 0; key < weights.size(); ++key) {
    if (weights[key] >= common) continue;
    rare += weights[key];
    if (layout.home(key) == group.rank()) rare_here += weights[key];
  }
  std::vector<double> local(weights.begin(), weights.end());
  for (Key key = 0; key < local.size() && rare_here > 0; ++key) {
    if (local[key] < common) local[key] *= layout.home(key) == group.rank() ? rare / rare_here : 0;
  }
  return local;
}

}  // namespace

struct Distribution::Table {
  AliasTable alias;
  bool pooled;
};

Distribution::Distribution(const Group& group, std::span<const double> weights, Sampling sampling) {
  const double total = std::reduce(weights.begin(), weights.end());
  if (!std::isfinite(total) || total <= 0 || std::ranges::min(weights) < 0)
    fail<OptionError>("a distribution needs finite weights, none negative and one positive");
  table_ = std::make_shared<const Table>(Table{sampling == Sampling::kLocal
                                                   ? AliasTable(local_weights(weights, group))
                                                   : AliasTable(weights),
                                               sampling != Sampling::kExact});
}

void Distribution::draw(std::span<Key> keys, std::uint64_t seed, std::size_t at_once) const {
  Random random(seed, Stream::kSample);
  if (!table_->pooled) {
    table_->alias.draw(keys, random);
    return;
  }
  const std::size_t gap = kUseGap * divide_up(at_once, kUses);
  std::vector<Key> pool(keys.size() / kUses + 1 + gap * (kUses - 1));
  table_->alias.draw(pool, random);
  std::size_t at = 0;
  for (const Key* first = pool.data(); at + kUses <= keys.size(); ++first) {
    for (std::size_t use = 0; use < kUses; ++use) keys[at++] = first[use * gap];
  }
  for (; at < keys.size(); ++at) keys[at] = pool[at / kUses + at % kUses * gap];
}

}  // namespace firth
