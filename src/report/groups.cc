#include "report/groups.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>

#include "base/parse.h"
#include "formats/dates.h"

namespace firth {
namespace {

constexpr std::size_t kMostGroups = 60;

// A group's place among the others, and its name.
using Label = std::pair<double, std::string>;
using Labelling = std::function<Label(Id value)>;

// Of every value but the empty one, which is number 0; or nothing, if any has none.
template <class Parse>
std::vector<double> parse_all(const KeyTable& values, Parse parse) {
  std::vector<double> numbers = {0};
  for (Id value = 1; value < values.size(); ++value) {
    const std::optional<double> number = parse(values[value]);
    if (!number || !(std::abs(*number) < 1e18)) return {};
    numbers.push_back(*number);
  }
  return numbers;
}

// From the finest to the coarsest.
std::vector<Labelling> number_labellings(const KeyTable& values) {
  const auto numbers = parse_all(values, parse_number<double>);
  if (numbers.size() < 2) return {};
  const auto [least, most] = std::ranges::minmax(std::span(numbers).subspan(1));
  const double needed = std::max(1e-300, (most - least) / 40);
  double step = std::pow(10, std::floor(std::log10(needed)));
  for (const double factor : {2.0, 2.5, 2.0}) step *= step < needed ? factor : 1;
  return {[=, &values](Id value) { return Label(numbers[value], values[value]); },
          [=](Id value) {
            const double start = std::floor(numbers[value] / step) * step;
            return Label(start, fmt::format("{:.12g} to <{:.12g}", start, start + step));
          }};
}

std::vector<Labelling> date_labellings(const KeyTable& values) {
  // Takes the date as written, without its time zone's offset, which could move it to another day.
  const auto day_of = [](std::string_view text) {
    const bool is_iso = text.size() > 10 && text[4] == '-' && text[7] == '-';
    return parse_date(is_iso ? text.substr(0, 10) : text);
  };
  const auto day_first = parse_all(values, [&](auto text) { return day_of(text).day_first; });
  const auto month_first = parse_all(values, [&](auto text) { return day_of(text).month_first; });
  const std::vector<double>& seconds = day_first.empty() ? month_first : day_first;
  if (seconds.size() < 2 || (!month_first.empty() && month_first != seconds)) return {};
  std::vector<Labelling> labellings = {
      [=, &values](Id value) { return Label(seconds[value], values[value]); }};
  for (const std::size_t length : {10, 7, 4, 3}) {  // Of "2024-12-31", down to its decade.
    labellings.emplace_back([=](Id value) {
      const std::chrono::year_month_day date = std::chrono::sys_days(
          std::chrono::days(static_cast<int>(std::floor(seconds[value] / 86400))));
      const std::string text = fmt::format("{:04}-{:02}-{:02}", int{date.year()},
                                           unsigned{date.month()}, unsigned{date.day()});
      return Label(0, text.substr(0, length) + (length == 3 ? "0s" : ""));
    });
  }
  return labellings;
}

Labelling name_labelling(const Records& records) {
  std::vector<std::uint64_t> sizes(records.values.size());
  for (const Id value : records.value_of) ++sizes[value];
  std::vector<Id> largest(sizes.size() - 1);
  std::iota(largest.begin(), largest.end(), 1);
  std::ranges::stable_sort(largest, std::greater(), [&](Id value) { return sizes[value]; });
  if (largest.size() > kMostGroups) largest.resize(kMostGroups / 2);
  return [&records, largest](Id value) {
    return std::ranges::count(largest, value) > 0 ? Label(0, records.values[value])
                                                  : Label(1, "(other)");
  };
}

}  // namespace

Groups make_groups(const Records& records) {
  if (records.value_of.empty()) return {};
  std::vector<Labelling> labellings = number_labellings(records.values);
  if (labellings.empty()) labellings = date_labellings(records.values);
  labellings.push_back(name_labelling(records));

  std::map<Label, Id> labels;
  auto labelling = labellings.begin();
  for (;; ++labelling, labels.clear()) {
    for (Id value = 1; value < records.values.size() && labels.size() <= kMostGroups; ++value)
      labels[(*labelling)(value)];
    if (labels.size() <= kMostGroups) break;
  }
  Groups groups{.ordered = labelling + 1 != labellings.end()};
  for (auto& [label, number] : labels) {
    number = static_cast<Id>(groups.names.size());
    groups.names.push_back(label.second);
  }
  std::vector<Id> of_value = {static_cast<Id>(groups.names.size())};
  for (Id value = 1; value < records.values.size(); ++value)
    of_value.push_back(labels[(*labelling)(value)]);
  if (std::ranges::count(records.value_of, 0) > 0) groups.names.emplace_back("(none)");
  for (const Id value : records.value_of) groups.of_document.push_back(of_value[value]);
  return groups;
}

}  // namespace firth
