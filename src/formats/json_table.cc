#include "formats/json_table.h"

#include <algorithm>
#include <utility>

#include "base/fail.h"

namespace firth {

JsonTable::JsonTable(Input& input, std::vector<Column> wanted, const TableFormat& format)
    : input_(input),
      wanted_(std::move(wanted)),
      objects_(
          input,
          [this](std::string_view field) {
            return std::ranges::any_of(
                wanted_, [&](const Column& column) { return column.could_be(field); });
          },
          format.items_on_lines ? '\n' : ' '),
      names_(wanted_.size()),
      last_positions_(wanted_.size()) {
  constexpr std::size_t kMostRecordsAhead = 10'000;
  const std::string start = excerpt(input.peek(64));
  while (std::ranges::count(names_, "") > 0 && ahead_.size() < kMostRecordsAhead &&
         input.position() < kMaxRecordBytes && read_record()) {
    ahead_.push_back({objects_.values(), last_positions_, input.line,
                      std::string(format.keeps_raw ? objects_.raw() : "")});
    for (std::size_t i = 0; i < names_.size(); ++i) {
      if (const auto at = last_positions_[i]; at && names_[i].empty())
        names_[i] = last_fields_[*at];
    }
  }
  for (std::size_t i = 0; i < names_.size(); ++i) {
    if (names_[i].empty() && wanted_[i].needed) fail_no_column(wanted_[i], input.name(), start, "");
  }
}

bool JsonTable::read_record() {
  if (!objects_.next()) return false;
  if (objects_.names() == last_fields_) return true;
  last_fields_ = objects_.names();
  const std::vector<std::string> fields = last_fields_.strings();
  for (std::size_t i = 0; i < wanted_.size(); ++i) {
    last_positions_[i] =
        wanted_[i].matches(fields).empty() ? std::nullopt : wanted_[i].find(fields, input_.place());
  }
  return true;
}

bool JsonTable::next() {
  if (std::exchange(started_, true) && !ahead_.empty()) ahead_.pop_front();
  if (ahead_.empty()) return read_record();
  input_.line = ahead_.front().line;
  return true;
}

Cell JsonTable::cell(std::size_t column) {
  const auto at = (ahead_.empty() ? last_positions_ : ahead_.front().positions)[column];
  if (!at) return {};
  return (ahead_.empty() ? objects_.values() : ahead_.front().values)[*at];
}

}  // namespace firth
