#include "formats/labels.h"

#include <algorithm>

#include "base/fail.h"
#include "base/parse.h"
#include "io/lines.h"
#include "json/json.h"
#include "text/word_breaker.h"

namespace firth {
namespace {

void add_label(std::string_view label, std::string& labels) {
  while (!label.empty() && is_space(label.front())) label.remove_prefix(1);
  while (!label.empty() && is_space(label.back())) label.remove_suffix(1);
  if (label.empty()) return;
  // pandas writes whole numbers so once any is missing.
  if (label.ends_with(".0") && parse_number<std::int64_t>(label.substr(0, label.size() - 2)))
    label.remove_suffix(2);
  (labels += labels.empty() ? "" : "\n") += composed(label);
}

bool add_json_list(std::string_view cell, std::string& labels) {
  if (!cell.starts_with('[') || std::ranges::count(cell, '[') > 64) return false;
  const Json list = Json::parse(cell, nullptr, false);
  if (!list.is_array() || !std::ranges::all_of(list, &Json::is_primitive)) return false;
  for (const Json& item : list) {
    if (!item.is_null())
      add_label(item.is_string() ? item.get<std::string>() : item.dump(), labels);
  }
  return true;
}

// Such as ['a', 'b'] from pandas, ['a' 'b'] or [1 2] from NumPy.
bool add_printed_list(std::string_view cell, std::string& labels) {
  if (!cell.starts_with('[') || !cell.ends_with(']')) return false;
  std::string_view rest = cell.substr(1, cell.size() - 2);
  std::string items;
  for (std::size_t at = 0; (at = rest.find_first_not_of(", \n")) != std::string_view::npos;) {
    rest.remove_prefix(at);
    const bool quoted = rest[0] == '\'' || rest[0] == '"';
    const std::size_t end = quoted ? rest.find(rest[0], 1)
                                   : std::min(rest.size(), rest.find_first_not_of("0123456789"));
    if (end == 0 || end == std::string_view::npos) return false;
    add_label(quoted ? rest.substr(1, end - 1) : rest.substr(0, end), items);
    rest.remove_prefix(end + (quoted ? 1 : 0));
  }
  labels = std::move(items);
  return true;
}

}  // namespace

void erase_labels(std::span<char> text, std::string* labels) {
  const std::string_view all(text.data(), text.size());
  for (std::size_t at = 0; (at = all.find(kLabelPrefix, at)) != std::string_view::npos;) {
    const std::string_view token(all.begin() + at,
                                 std::find_if(all.begin() + at, all.end(), is_space));
    const std::size_t end = at + token.substr(0, token.find("\u00A0")).size();  // A no-break space.
    if (at == 0 || is_space(all[at - 1])) {
      if (labels != nullptr)
        add_label(all.substr(at, end - at).substr(kLabelPrefix.size()), *labels);
      std::ranges::fill(text.subspan(at, end - at), ' ');
    }
    at = end;
  }
}

void fail_without_labels() {
  fail<DataError>(
      "no text has a label; give lines with tokens such as __label__sport, a table and its "
      "--label-column, or a folder for each label");
}

std::string labels_in_cell(std::string_view cell, std::string_view separator) {
  std::string labels;
  if (add_json_list(cell, labels) || add_printed_list(cell, labels)) return labels;
  std::string lines(cell);
  const bool is_list = cell.find('\n') != std::string_view::npos;
  for (std::size_t at = 0; !is_list && (at = lines.find(separator, at)) != std::string::npos;)
    std::fill_n(lines.begin() + at, separator.size(), '\n');
  erase_labels(lines, &labels);
  for_each_label(lines, [&](std::string_view label) { add_label(label, labels); });
  return labels;
}

}  // namespace firth
