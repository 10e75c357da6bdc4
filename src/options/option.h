// One setting, bound to the field that holds it. Flags, help, validation and a model's metadata
// are all derived from lists of these, so that a setting is declared once.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "firth/options.h"
#include "json/json_fwd.h"

namespace firth {

struct Bounds {
  double least;
  double most = std::numeric_limits<double>::infinity();
};

// The field must outlive it.
struct Option {
  enum class Type : std::uint8_t { kSwitch, kNumber, kText };

  std::string name;  // The flag, without its dashes.
  std::string help;
  Type type = Type::kText;
  std::string placeholder;                    // What stands for the value in help.
  std::function<std::string()> get;           // Empty if the field is unset.
  std::function<void(std::string_view)> set;  // Throws `OptionError`.
  bool repeatable = false;                    // Several values are set as the lines of one.
  // If set, a front end calls it when the user names the option, even with its default value.
  std::function<void()> on_given;
};
using OptionList = std::vector<Option>;

Option option(std::string name, bool& field, std::string help);
Option option(std::string name, std::int64_t& field, Bounds bounds, std::string help);
Option option(std::string name, double& field, Bounds bounds, std::string help);
Option option(std::string name, std::optional<std::int64_t>& field, Bounds bounds,
              std::string help);
Option option(std::string name, std::optional<double>& field, Bounds bounds, std::string help);
Option option(std::string name, Path& field, std::string placeholder, std::string help);
Option option(std::string name, std::string& field, std::string placeholder, std::string help);
// A flag that may be repeated.
Option option(std::string name, std::vector<std::string>& field, std::string placeholder,
              std::string help);

// One of `names`, in any letter case, held as its position among them.
Option choice(std::string name, std::vector<std::string> names,
              std::function<std::optional<std::size_t>()> get, std::function<void(std::size_t)> set,
              std::string help);

// `Field` is an enum whose values count up from 0 in the order of `names`, or an optional one.
template <class Field>
Option choice(std::string name, Field& field, std::vector<std::string> names, std::string help) {
  using Enum = decltype(std::optional(field))::value_type;
  const auto get = [&field]() -> std::optional<std::size_t> {
    const std::optional<Enum> value = field;
    if (!value) return std::nullopt;
    return static_cast<std::size_t>(*value);
  };
  const auto set = [&field](std::size_t index) { field = static_cast<Enum>(index); };
  return choice(std::move(name), std::move(names), get, set, std::move(help));
}

OptionList operator+(OptionList first, const OptionList& second);
OptionList without_option(OptionList options, std::string_view name);

// Throws `OptionError` for the first field outside its range.
void check(const OptionList& options);

// The fields that are set, by their names with underscores; and the reverse.
Json options_to_json(const OptionList& options);
void options_from_json(const Json& json, const OptionList& options);

}  // namespace firth
