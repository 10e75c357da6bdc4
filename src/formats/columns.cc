#include "formats/columns.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/fail.h"
#include "base/parse.h"
#include "formats/csv_reader.h"

namespace firth {
namespace {

enum class Fit : std::uint8_t { kNone, kLastResort, kRare, kAlike, kPreferred, kExact };

// RecBole's files give each column's type after its name.
std::string_view without_type(std::string_view name) {
  for (const std::string_view type : {":token", ":float", ":token_seq", ":float_seq"}) {
    if (name.ends_with(type)) name.remove_suffix(type.size());
  }
  return name;
}

Fit fit_of(const Column& column, std::string_view cell) {
  if (!column.asked.empty() && cell == column.asked) return Fit::kExact;
  const std::string name = column_name(without_type(cell));
  if (!column.asked.empty()) {
    const bool alike = !name.empty() && name == column_name(without_type(column.asked));
    return alike ? Fit::kAlike : Fit::kNone;
  }
  if (!column.preferred.empty()) {
    if (cell == column.preferred) return Fit::kExact;
    if (!name.empty() && name == column_name(without_type(column.preferred)))
      return Fit::kPreferred;
  }
  const auto is_name = [&](std::string_view known) {
    return name.starts_with(known) &&
           (name.size() == known.size() || name.substr(known.size()) == "id");
  };
  if (std::ranges::any_of(column.usual, is_name)) return Fit::kAlike;
  if (std::ranges::any_of(column.rarer, is_name)) return Fit::kRare;
  return std::ranges::any_of(column.last_resort, is_name) ? Fit::kLastResort : Fit::kNone;
}

}  // namespace

std::optional<std::size_t> Column::number() const {
  const auto number = parse_number<std::size_t>(asked);
  return number > 0 ? number : std::nullopt;
}

bool Column::could_be(std::string_view name) const { return fit_of(*this, name) != Fit::kNone; }

std::vector<std::size_t> Column::matches(std::span<const std::string> names) const {
  std::vector<std::size_t> found;
  Fit best = Fit::kLastResort;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const Fit fit = fit_of(*this, names[i]);
    if (fit > best) found.clear();
    best = std::max(best, fit);
    if (fit == best) found.push_back(i);
  }
  // Two rare names are no reason to refuse a table that can do without the column.
  if (best == Fit::kRare && found.size() > 1 && !needed) found.clear();
  return found;
}

std::optional<std::size_t> Column::find(std::span<const std::string> names,
                                        std::string_view place) const {
  const std::vector<std::size_t> found = matches(names);
  if (found.size() > 1) {
    fail<DataError>("{}: both {} and {} could be meant; choose with --{}", place,
                    excerpt(names[found[0]]), excerpt(names[found[1]]), flag);
  }
  if (!found.empty()) return found[0];
  const std::size_t position = number().value_or(0) - 1;
  return position < names.size() ? std::optional(position) : std::nullopt;
}

void fail_no_column(const Column& column, std::string_view place, std::string_view header,
                    std::string_view remedy) {
  fail<DataError>("{}: no column {} in {}; give --{} its name{}", place,
                  excerpt(column.asked.empty() ? column.usual.at(0) : column.asked), header,
                  column.flag, remedy);
}

Positions choose_columns(std::span<const std::string> names, std::span<const Column> columns,
                         std::string_view place, std::string_view remedy) {
  constexpr std::size_t kLongestList = 300;
  Positions positions;
  for (const Column& column : columns) {
    positions.push_back(column.find(names, place));
    if (positions.back() || (!column.needed && column.asked.empty())) continue;
    const std::string all = fmt::to_string(fmt::join(names, ", "));
    fail_no_column(column, place,
                   fmt::format("'{}{}'", printable(all.substr(0, kLongestList)),
                               all.size() > kLongestList ? "..." : ""),
                   remedy);
  }
  return positions;
}

}  // namespace firth
