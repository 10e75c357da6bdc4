#include "formats/graph_formats.h"

#include "base/fail.h"
#include "base/parse.h"
#include "io/lines.h"
#include "text/word_breaker.h"

namespace firth {
namespace {

using WordLines = std::vector<std::vector<std::string_view>>;

// METIS has the numbers of nodes and edges, and then each node's neighbours on a line.
bool looks_like_metis(const WordLines& lines, bool is_whole_file) {
  if (lines.size() < 2 || lines[0].size() < 2 || lines[0].size() > 4) return false;
  const auto nodes = parse_number<std::size_t>(lines[0][0]);
  const auto differs = [&](const auto& line) { return line.size() != lines[1].size(); };
  return nodes && (std::any_of(lines.begin() + 1, lines.end(), differs) ||
                   (is_whole_file && nodes == lines.size() - 1));
}

std::string_view graph_format_of(std::string_view start, bool is_whole_file,
                                 const std::string& type) {
  WordLines lines;
  for (std::size_t at = 0, end = 0; at < start.size(); at = end + 1) {
    end = std::min(start.size(), start.find_first_of("\r\n", at));
    const auto words = split_spaces(start.substr(at, end - at));
    if (words.empty() || words[0].find_first_of("%#") == 0) continue;
    if (end < start.size() || is_whole_file) lines.push_back(words);
  }
  const auto has = [&](std::string_view text) { return start.find(text) != std::string::npos; };
  if (start.starts_with('<') && has("<graphml")) return "GraphML";
  if (start.starts_with('<') && has("<gexf")) return "GEXF";
  if (start.starts_with("<?xml")) return "XML";
  if (lines.empty()) return "";
  if ((type == "graph" || type == "metis") && looks_like_metis(lines, is_whole_file))
    return "METIS";
  const std::string first = fold(lines[0][0]);
  const bool opens_graph = first == "graph" || first == "creator" || first == "graph[";
  if (opens_graph && has("[") && has("node") && has("id ") && !has("{")) return "GML";
  if ((first == "graph" || first == "digraph" || first == "strict") &&
      lines[0].back().ends_with('{'))
    return "Graphviz's DOT";
  if (first == "*vertices" || first == "*network") return "Pajek's format";
  for (const auto& line : lines) {
    if (line[0] == "p" && line.size() == 4 && (line[1] == "edge" || line[1] == "sp"))
      return "DIMACS";
    if (line[0] != "c") break;
  }
  return "";
}

}  // namespace

void refuse_other_graph_formats(Input& input, const Path& path) {
  constexpr std::size_t kBytes = 1 << 14;
  const std::string_view start = input.peek(kBytes);
  const std::string_view format = graph_format_of(start, start.size() < kBytes, type_by_name(path));
  if (format.empty()) return;
  fail<DataError>(
      "{} is {}, which Firth does not read; save it as a list of edges, as networkx's "
      "write_edgelist does. If it is one already, give --input-format edges",
      input.name(), format);
}

}  // namespace firth
