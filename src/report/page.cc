#include "report/page.h"

#include <fmt/format.h>

#include "base/parse.h"
#include "json/json.h"

namespace firth {

std::string clipped(std::string_view text, std::size_t bytes) {
  auto valid = Json::parse(json_text(text.substr(0, bytes + 8))).get<std::string>();
  std::size_t cost = 0;
  for (std::size_t at = 0; at < valid.size(); ++at) {
    const auto byte = static_cast<unsigned char>(valid[at]);
    if (cost >= bytes && (byte & 0xC0) != 0x80) return valid.substr(0, at) + "…";
    cost += byte < ' ' || byte == '<' ? 6 : byte == '"' || byte == '\\' ? 2 : 1;
  }
  return valid;
}

std::string clipped_name(std::string_view name, std::size_t bytes) {
  std::string whole = clipped(name, bytes);
  if (!whole.ends_with("…") || name.size() <= bytes / 2) return whole;
  std::string_view end = name.substr(name.size() - bytes / 2);
  while (!end.empty() && (end[0] & 0xC0) == 0x80) end.remove_prefix(1);
  return clipped(name, bytes / 2) + clipped(end, bytes / 2);
}

double rounded(double value) {
  return parse_number<double>(fmt::format("{:.4g}", value)).value_or(0);
}

std::string page_json(const Json& data) {
  std::string safe;
  for (const char c : json_text(data)) c == '<' ? safe += "\\u003c" : safe += c;
  return safe;
}

std::string fill_page(const Json& data) {
  constexpr std::string_view kMark = "{{data}}";
  std::string page(blank_page());
  return page.replace(page.find(kMark), kMark.size(), page_json(data));
}

}  // namespace firth
