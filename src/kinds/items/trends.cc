#include "kinds/items/trends.h"

#include <array>
#include <cmath>
#include <numeric>

#include "base/ordered_loop.h"

namespace firth {
namespace {

// Time is cut into periods with equal numbers of events, which one stray date cannot upset.
constexpr std::size_t kPeriods = 256;
constexpr std::size_t kTrialPeriods = 16;  // The latest, on which a forecast is tried.
constexpr std::array kHalfLives = {256.0, 128.0, 64.0, 32.0, 16.0, 8.0, 4.0};  // In periods.
constexpr std::array kSteadyShares = {0.5, 0.25, 0.1};
constexpr std::array kPriorSales = {0.0, 1.0, 4.0, 16.0};
constexpr double kForever = std::numeric_limits<double>::infinity();
constexpr std::size_t kTimesSampled = 1 << 16;

// Users who share a calendar start at different times.
bool has_calendar(const EventLog& log) {
  std::vector<double> starts;
  for (std::size_t user = 0; user < log.size(); ++user) {
    if (!log[user].empty()) starts.push_back(log[user].front().time);
  }
  return !starts.empty() &&
         2 * std::ranges::count(starts, std::ranges::min(starts)) <= std::ssize(starts);
}

struct Sale {
  Id item;
  float weight;
};
using Periods = std::vector<std::vector<Sale>>;

// The time at which each period but the first begins.
std::vector<double> period_starts(const EventLog& log) {
  std::vector<double> times;
  const std::size_t stride = divide_up(log.events.size(), kTimesSampled);
  for (std::size_t i = 0; i < log.events.size(); i += stride) times.push_back(log.events[i].time);
  std::ranges::sort(times);
  std::vector<double> starts;
  for (std::size_t period = 1; period < kPeriods; ++period)
    starts.push_back(times[period * times.size() / kPeriods]);
  return starts;
}

Periods sales_of_users(const EventLog& log, Range users, std::span<const double> starts,
                       std::size_t items) {
  Periods periods(kPeriods);
  for (std::size_t user = users.first; user < users.last; ++user) {
    for (std::span<const UserEvent> rest = log[user]; !rest.empty();) {
      const auto basket = last_basket(rest);
      rest = rest.first(rest.size() - basket.size());
      auto& sales = periods[std::ranges::upper_bound(starts, basket[0].time) - starts.begin()];
      const float weight = 1 / std::sqrt(static_cast<float>(basket.size()));
      for (const UserEvent& event : basket) {
        if (event.item < items) sales.push_back({event.item, weight});
      }
    }
  }
  return periods;
}

Periods sales_by_period(const EventLog& log, std::size_t items, std::size_t threads) {
  const std::vector<double> starts = period_starts(log);
  const std::vector<Range> parts = log.parts();
  Periods periods(kPeriods);
  for (auto& sales : periods) sales.reserve(log.events.size() / kPeriods * 5 / 4);
  for_each_in_order(parts.size(), threads, [&](std::size_t part) -> InOrder {
    return [&, some = sales_of_users(log, parts[part], starts, items)] {
      for (std::size_t i = 0; i < kPeriods; ++i)
        periods[i].insert(periods[i].end(), some[i].begin(), some[i].end());
    };
  });
  return periods;
}

// Sales that count half for each half-life that they are old.
struct DecayedSales {
  DecayedSales(std::span<const std::vector<Sale>> periods, std::size_t items, double half_life)
      : shares(items) {
    for (auto age = static_cast<double>(periods.size()); const auto& sales : periods) {
      const double decay = std::exp2(-age-- / half_life);
      count += decay * static_cast<double>(sales.size());
      for (const auto [item, weight] : sales) shares[item] += decay * weight;
    }
    const double sum = std::max(1e-300, std::reduce(shares.begin(), shares.end()));
    for (double& share : shares) share /= sum;
  }

  std::vector<double> shares;  // Each item's.
  double count = 1;
};

struct TrendRule {
  double half_life = kForever;
  double steady_share = 1;  // Of the sales to come, this part follows no trend.
  double prior_sales = 0;   // They keep a few sales of a rare item from passing for a trend.

  // What the item's overall share is multiplied by.
  double factor(const DecayedSales& recent, const DecayedSales& all, std::size_t item) const {
    if (all.shares[item] == 0) return 1;
    const double prior = prior_sales / recent.count;
    return steady_share +
           (1 - steady_share) * (recent.shares[item] + prior) / (all.shares[item] + prior);
  }
};

// The rule under which the latest sales are likeliest, given those before them.
TrendRule best_trend_rule(std::span<const std::vector<Sale>> periods, std::size_t items,
                          std::size_t threads) {
  const auto earlier = periods.first(kPeriods - kTrialPeriods);
  const DecayedSales latest(periods.last(kTrialPeriods), items, kForever);
  const DecayedSales all(earlier, items, kForever);
  const auto gain_of = [&](const TrendRule& rule, const DecayedSales& recent) {
    double logs = 0;
    double foretold = 0;
    double forecast = 0;
    for (std::size_t item = 0; item < items; ++item) {
      const double factor = rule.factor(recent, all, item);
      forecast += factor * all.shares[item];
      if (latest.shares[item] == 0 || all.shares[item] == 0) continue;
      logs += latest.shares[item] * std::log(factor);
      foretold += latest.shares[item];
    }
    return foretold > 0 ? logs - foretold * std::log(forecast) : 0;
  };
  TrendRule best;
  double most = 0;
  for_each_in_order(kHalfLives.size(), threads, [&](std::size_t i) -> InOrder {
    const DecayedSales recent(earlier, items, kHalfLives[i]);
    std::vector<std::pair<TrendRule, double>> gains;
    for (const double steady_share : kSteadyShares) {
      for (const double prior_sales : kPriorSales) {
        const TrendRule rule = {kHalfLives[i], steady_share, prior_sales};
        gains.emplace_back(rule, gain_of(rule, recent));
      }
    }
    return [&, gains] {
      for (const auto& each : gains) {
        if (each.second > most) std::tie(best, most) = each;
      }
    };
  });
  return best;
}

}  // namespace

std::vector<float> item_trends(const EventLog& log, std::size_t items, std::size_t threads) {
  std::vector<float> trends(items);
  if (!has_calendar(log)) return trends;
  const Periods periods = sales_by_period(log, items, threads);
  const TrendRule rule = best_trend_rule(periods, items, threads);
  const DecayedSales all(periods, items, kForever);
  const DecayedSales recent(periods, items, rule.half_life);
  for (std::size_t item = 0; item < items; ++item)
    trends[item] = static_cast<float>(std::log(rule.factor(recent, all, item)));
  return trends;
}

}  // namespace firth
