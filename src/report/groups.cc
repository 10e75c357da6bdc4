#include "report/groups.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>

namespace firth {
namespace {

constexpr std::size_t kMostPeriods = 60;

// A group's rank among the others, and its name.
using Label = std::pair<double, std::string>;
struct Labelling {
  std::function<Label(Id value)> label;
  std::size_t most;  // With more groups, the next labelling is tried.
};

// From the finest to the coarsest.
std::vector<Labelling> number_labellings(const KeyTable& values,
                                         const std::vector<double>& numbers) {
  double least = INFINITY;
  double most = -INFINITY;
  for (const double number : numbers) {
    least = std::fmin(least, number);
    most = std::fmax(most, number);
  }
  const double needed = std::max(1e-300, (most - least) / 40);
  double step = std::pow(10, std::floor(std::log10(needed)));
  for (const double factor : {2.0, 2.5, 2.0}) step *= step < needed ? factor : 1;
  const auto as_range = [&numbers, step](Id value) {
    const double start = std::floor(numbers[value] / step) * step;
    return Label(start, fmt::format("{:.12g} to <{:.12g}", start, start + step));
  };
  return {{[&](Id value) { return Label(numbers[value], values[value]); }, kMostChartGroups},
          {as_range, SIZE_MAX}};
}

std::vector<Labelling> date_labellings(const KeyTable& values, const std::vector<double>& seconds) {
  std::vector<Labelling> labellings = {
      {[&](Id value) { return Label(seconds[value], values[value]); }, kMostPeriods}};
  for (const std::size_t length : {10, 7, 4, 3}) {  // Of "2024-12-31", down to its decade.
    const auto as_period = [&seconds, length](Id value) {
      return Label(0, iso_day(seconds[value]).substr(0, length) + (length == 3 ? "0s" : ""));
    };
    labellings.push_back({as_period, length == 3 ? SIZE_MAX : kMostPeriods});
  }
  return labellings;
}

Labelling name_labelling(const ColumnValues& column, std::size_t most) {
  std::vector<std::uint64_t> sizes(column.values.size());
  for (const Id value : column.value_of) ++sizes[value];
  std::vector<Id> largest(sizes.size() - 1);
  std::iota(largest.begin(), largest.end(), 1);
  std::ranges::stable_sort(largest, std::greater(), [&](Id value) { return sizes[value]; });
  std::vector<bool> is_rare(sizes.size());
  for (std::size_t i = most - 1; largest.size() > most && i < largest.size(); ++i)
    is_rare[largest[i]] = true;
  const auto as_name = [&column, is_rare](Id value) {
    return is_rare[value] ? Label(1, "(other)") : Label(0, column.values[value]);
  };
  return {as_name, SIZE_MAX};
}

}  // namespace

Groups make_groups(const ColumnValues& column, std::size_t most_names) {
  if (column.value_of.empty()) return {};
  const KeyTable& values = column.values;
  ParsedValues parsed = parse_as_numbers(values);
  const bool of_numbers = parsed.is_whole();
  if (!of_numbers) parsed = parse_as_dates(values);
  const bool ordered = parsed.is_whole();
  const std::vector<Labelling> labellings = of_numbers ? number_labellings(values, parsed.numbers)
                                            : ordered
                                                ? date_labellings(values, parsed.numbers)
                                                : std::vector{name_labelling(column, most_names)};
  const auto is_known = [&](Id value) {
    return ordered ? !std::isnan(parsed.numbers[value]) : value > 0;
  };

  std::map<Label, Id> labels;
  auto labelling = labellings.begin();
  for (;; ++labelling, labels.clear()) {
    for (Id value = 0; value < values.size() && labels.size() <= labelling->most; ++value) {
      if (is_known(value)) labels[labelling->label(value)];
    }
    if (labels.size() <= labelling->most) break;
  }
  Groups groups{.places = std::vector<double>(ordered ? labels.size() : 0, INFINITY)};
  for (auto& [label, number] : labels) {
    number = static_cast<Id>(groups.names.size());
    groups.names.push_back(label.second);
  }
  std::vector<Id> of_value(values.size(), static_cast<Id>(labels.size()));
  for (Id value = 0; value < values.size(); ++value) {
    if (!is_known(value)) continue;
    const Id group = of_value[value] = labels[labelling->label(value)];
    if (ordered) groups.places[group] = std::min(groups.places[group], parsed.numbers[value]);
  }
  for (const Id value : column.value_of) groups.of_document.push_back(of_value[value]);
  if (std::ranges::count(groups.of_document, labels.size()) > 0)
    groups.names.emplace_back("(none)");
  return groups;
}

}  // namespace firth
