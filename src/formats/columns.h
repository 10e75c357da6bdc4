// Finding the columns that a job needs among those that a table has.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace firth {

struct Column {
  std::string role;   // Such as "user", as the account and messages call it.
  std::string flag;   // That names it, without the dashes.
  std::string asked;  // A name; or a number from 1; or empty.
  // The names to look for if none was asked for, as `column_name` gives them. Each may be followed
  // by "id". The rarer ones count only if no column has a usual one.
  std::vector<std::string_view> usual;
  std::vector<std::string_view> rarer;
  bool needed = true;
  bool is_text = false;  // Its cells are sentences, with spaces.
  // If none was asked for: a name that goes before the usual ones, such as the one that a model was
  // trained with; and names that count only if not even a rarer one is there.
  std::string preferred;
  std::vector<std::string> last_resort;

  std::optional<std::size_t> number() const;
  bool could_be(std::string_view name) const;
  // The positions of the names that fit best.
  std::vector<std::size_t> matches(std::span<const std::string> names) const;
  // The one that fits, by name or else by number. Throws if several do, and says `place`.
  std::optional<std::size_t> find(std::span<const std::string> names, std::string_view place) const;
};

// For each column, its position in a table.
using Positions = std::vector<std::optional<std::size_t>>;

// Throws if a column that is needed or was asked for is not there. `remedy` ends that message.
Positions choose_columns(std::span<const std::string> names, std::span<const Column> columns,
                         std::string_view place, std::string_view remedy = "");

[[noreturn]] void fail_no_column(const Column& column, std::string_view place,
                                 std::string_view header, std::string_view remedy);

}  // namespace firth
