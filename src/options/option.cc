#include "options/option.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <sstream>

#include "base/fail.h"
#include "base/parse.h"
#include "json/json.h"

namespace firth {
namespace {

template <class Number, class Field>
Option number_option(std::string name, Field& field, Bounds bounds, std::string help) {
  constexpr bool kWhole = std::is_integral_v<Number>;
  const auto get = [&field] {
    const std::optional<Number> value = field;
    return value ? fmt::to_string(*value) : "";
  };
  const auto set = [&field, name, bounds](std::string_view text) {
    std::optional<Number> value;
    if constexpr (kWhole) {
      value = parse_integer(text);
    } else {
      value = parse_number<double>(text);
    }
    const auto real = static_cast<double>(value.value_or(0));
    if (!value || !std::isfinite(real) || real < bounds.least || real > bounds.most) {
      fail<OptionError>("--{} must be a {} {}, not {}", name, kWhole ? "whole number" : "number",
                        std::isinf(bounds.most)
                            ? fmt::format("of at least {}", bounds.least)
                            : fmt::format("from {} to {}", bounds.least, bounds.most),
                        excerpt(text));
    }
    field = value.value_or(0);
  };
  return {std::move(name), std::move(help), Option::Type::kNumber, kWhole ? "N" : "X", get, set};
}

template <class Field>
Option text_option(std::string name, Field& field, std::string placeholder, std::string help) {
  return {std::move(name),
          std::move(help),
          Option::Type::kText,
          std::move(placeholder),
          [&field] { return std::string(field); },
          [&field](std::string_view text) { field = text; }};
}

std::string json_name(std::string name) {
  std::ranges::replace(name, '-', '_');
  return name;
}

}  // namespace

Option option(std::string name, bool& field, std::string help) {
  return {std::move(name),
          std::move(help),
          Option::Type::kSwitch,
          "",
          [&field] { return fmt::to_string(field); },
          [&field](std::string_view text) { field = text == "true"; }};
}

Option option(std::string name, std::int64_t& field, Bounds bounds, std::string help) {
  return number_option<std::int64_t>(std::move(name), field, bounds, std::move(help));
}

Option option(std::string name, double& field, Bounds bounds, std::string help) {
  return number_option<double>(std::move(name), field, bounds, std::move(help));
}

Option option(std::string name, std::optional<std::int64_t>& field, Bounds bounds,
              std::string help) {
  return number_option<std::int64_t>(std::move(name), field, bounds, std::move(help));
}

Option option(std::string name, std::optional<double>& field, Bounds bounds, std::string help) {
  return number_option<double>(std::move(name), field, bounds, std::move(help));
}

Option option(std::string name, Path& field, std::string placeholder, std::string help) {
  return text_option(std::move(name), field, std::move(placeholder), std::move(help));
}

Option option(std::string name, std::string& field, std::string placeholder, std::string help) {
  return text_option(std::move(name), field, std::move(placeholder), std::move(help));
}

Option option(std::string name, std::vector<std::string>& field, std::string placeholder,
              std::string help) {
  const auto set = [&field](std::string_view text) {
    std::istringstream lines{std::string(text)};
    field.clear();
    for (std::string line; std::getline(lines, line);) field.push_back(line);
  };
  return {.name = std::move(name),
          .help = std::move(help),
          .placeholder = std::move(placeholder),
          .get = [&field] { return fmt::to_string(fmt::join(field, "\n")); },
          .set = set,
          .repeatable = true};
}

Option choice(std::string name, std::vector<std::string> names,
              std::function<std::optional<std::size_t>()> get, std::function<void(std::size_t)> set,
              std::string help) {
  const auto get_text = [names, get = std::move(get)]() -> std::string {
    const auto index = get();
    if (!index) return "";
    return *index < names.size() ? names[*index] : fmt::to_string(*index);
  };
  const auto set_text = [name, names, set = std::move(set)](std::string_view text) {
    const auto found = std::ranges::find_if(names, [&](const std::string& candidate) {
      return std::ranges::equal(text, candidate, {},
                                [](unsigned char c) { return std::tolower(c); });
    });
    if (found == names.end()) {
      fail<OptionError>("--{} must be one of {}, not {}", name, fmt::join(names, ", "),
                        excerpt(text));
    }
    set(static_cast<std::size_t>(found - names.begin()));
  };
  return {
      std::move(name), std::move(help), Option::Type::kText, fmt::to_string(fmt::join(names, "|")),
      get_text,        set_text};
}

OptionList operator+(OptionList first, const OptionList& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

OptionList without_option(OptionList options, std::string_view name) {
  std::erase_if(options, [&](const Option& each) { return each.name == name; });
  return options;
}

void check(const OptionList& options) {
  for (const Option& each : options) {
    if (const std::string text = each.get(); !text.empty()) each.set(text);
  }
}

Json options_to_json(const OptionList& options) {
  Json json = Json::object();
  for (const Option& each : options) {
    const std::string text = each.get();
    if (text.empty()) continue;
    json[json_name(each.name)] = each.type == Option::Type::kText ? Json(text) : Json::parse(text);
  }
  return json;
}

void options_from_json(const Json& json, const OptionList& options) {
  for (const Option& each : options) {
    const auto found = json.find(json_name(each.name));
    if (found != json.end())
      each.set(found->is_string() ? found->get<std::string>() : found->dump());
  }
}

}  // namespace firth
