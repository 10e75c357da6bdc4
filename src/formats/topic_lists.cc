#include "formats/topic_lists.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/fail.h"
#include "base/key_table.h"
#include "base/parse.h"
#include "formats/csv_reader.h"
#include "text/word_breaker.h"

namespace firth {
namespace {

constexpr std::string_view kListMarks = ":\t,;";
constexpr std::size_t kMostTitleLines = 5;
constexpr std::size_t kMostNameBytes = 200;

struct ListLine {
  std::string place;
  std::string head;                // Its first cell; or all of it, if it has no mark.
  std::vector<std::string> cells;  // The others that are not empty.
  bool has_mark = false;
};

ListLine split_list_line(std::string_view text, std::string place) {
  const std::size_t start = text.find_first_not_of(" \t,;");  // Past a spreadsheet's empty columns.
  text.remove_prefix(start);
  const std::size_t mark = text.find_first_of(kListMarks, text[0] == '"' ? text.find('"', 1) : 0);
  if (mark == std::string_view::npos) return {std::move(place), std::string(CsvRow(text, '\t')[0])};
  const CsvRow row(text, text[mark]);
  ListLine line{std::move(place), std::string(row[0]), {}, true};
  for (std::size_t i = 1; i < row.size(); ++i) {
    if (!row[i].empty()) line.cells.emplace_back(row[i]);
  }
  return line;
}

// Without empty rows and comments.
template <class Visit>
void for_each_list_line(const Path& path, const Monitor& monitor, const Visit& visit) {
  for_each_line(path, monitor, [&](std::string_view text, const Input& input) {
    const bool is_empty = text.find_first_not_of(" \t;,\"") == std::string_view::npos;
    if (!is_empty && !text.starts_with('#') && !text.starts_with("sep="))
      visit(text, input.place());
  });
}

std::string checked_name(std::string_view name, std::string_view place) {
  if (name.size() > kMostNameBytes)
    fail<DataError>("{}: the name {} has over {} bytes", place, excerpt(name), kMostNameBytes);
  if (!is_utf8(name)) fail<DataError>("{}: {} is not UTF-8; save it as that", place, excerpt(name));
  return composed(fmt::to_string(fmt::join(split_spaces(name), " ")));
}

bool starts_with_any(const std::string& cell, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](auto word) { return fold(cell).starts_with(word); });
}

bool is_seed_header(const ListLine& line) {
  const auto is_of_names = [](const std::string& cell) {
    return starts_with_any(cell, {"name", "topic", "label", "category", "group", "theme"});
  };
  const auto is_of_seeds = [](const std::string& cell) {
    return starts_with_any(cell, {"word", "seed", "keyword", "term"});
  };
  if (is_of_seeds(line.head) && is_of_names(line.cells.back()))
    fail<DataError>("{}: the names must be the first column, and not the last", line.place);
  return is_of_names(line.head) && is_of_seeds(line.cells.front());
}

// Where a header has the topics' numbers and names, among any other columns.
struct NameColumns {
  char separator;
  std::size_t number;
  std::size_t name;
};

std::optional<NameColumns> find_name_columns(std::string_view header) {
  for (const char separator : {',', '\t', ';'}) {
    const std::vector<std::string> cells = CsvRow(fold(header), separator).strings();
    const auto position = [&](std::initializer_list<std::string_view> names) -> std::size_t {
      return std::ranges::find_first_of(cells, names) - cells.begin();
    };
    const NameColumns found = {separator, position({"topic", "number", "topic number"}),
                               position({"name", "label", "topic name"})};
    if (std::max(found.number, found.name) < cells.size()) return found;
  }
  return std::nullopt;
}

void add_terms(std::string cell, std::vector<std::string>& terms) {
  std::ranges::replace_if(cell, [](char c) { return c == '\t' || c == ';'; }, ',');
  for (const std::string& term : CsvRow(cell, ',').strings()) {
    if (!term.empty()) terms.push_back(term);
  }
}

}  // namespace

std::vector<SeedList> read_seed_lists(const Path& path, const Monitor& monitor) {
  std::vector<ListLine> lines;
  for_each_list_line(path, monitor, [&](std::string_view text, std::string place) {
    lines.push_back(split_list_line(text, std::move(place)));
  });
  const bool has_marks = std::ranges::any_of(lines, [](auto& line) { return !line.cells.empty(); });
  std::vector<SeedList> lists;
  KeyTable names;
  for (ListLine& line : lines) {
    const std::string whole = line.head;
    if (!has_marks && !line.has_mark) {
      std::string_view rest = whole;
      line.head = take_word(rest);
      for (const std::string_view word : split_spaces(rest)) line.cells.emplace_back(word);
    }
    const bool at_top =
        lists.empty() && &line < lines.data() + std::min(kMostTitleLines, lines.size() - 1);
    if (at_top && (line.cells.empty() || is_seed_header(line))) {
      warn(monitor, "{}: took {} for a heading", line.place, excerpt(whole));
      continue;
    }
    if (line.cells.empty() || line.head.empty()) {
      fail<DataError>("{}: expected a name and its words, as in 'space: nasa orbit', not {}",
                      line.place, excerpt(whole));
    }
    const std::string name = checked_name(line.head, line.place);
    const Id number = names.add(name);
    if (number == lists.size()) lists.push_back({name});
    for (std::string& cell : line.cells) add_terms(std::move(cell), lists[number].terms);
  }
  if (lists.empty())
    fail<DataError>("{} is empty: expected a name and its words on each line", path.string());
  return lists;
}

std::map<std::size_t, std::string> read_topic_names(const Path& path, std::size_t topics,
                                                    const Monitor& monitor) {
  std::map<std::size_t, std::string> names;
  std::vector<std::string> headings;
  std::optional<NameColumns> columns;
  std::string problem = path.string() + " is empty: expected a number and a name on each line";
  for_each_list_line(path, monitor, [&](std::string_view text, const std::string& place) {
    if (names.empty() && !columns) {
      columns = find_name_columns(text);
      if (columns) return;
    }
    ListLine line = split_list_line(text, place);
    if (columns) {
      const CsvRow row(text, columns->separator);
      line.head = row[columns->number];
      line.cells = {std::string(row[columns->name])};
    } else if (!parse_integer(line.head)) {  // Typed with a space after the number.
      std::string_view rest = text;
      line.head = take_word(rest);
      line.cells = {std::string(rest)};
    }
    const std::optional<std::int64_t> number =
        parse_integer(std::string_view(line.head).substr(0, line.head.find_last_not_of(".)") + 1));
    if (!number) {
      problem =
          fmt::format("{}: expected a topic's number and its name, not {}", place, excerpt(text));
      if (!names.empty() || columns || headings.size() == kMostTitleLines)
        fail<DataError>("{}", problem);
      headings.push_back(fmt::format("{}: took {} for a heading", place, excerpt(text)));
      return;
    }
    if (*number < 0 || std::cmp_greater_equal(*number, topics))
      fail<DataError>("{}: there is no topic {}; they are 0 to {}", place, *number, topics - 1);
    const std::string name = checked_name(fmt::to_string(fmt::join(line.cells, ", ")), place);
    if (names.emplace(*number, name).first->second != name)
      fail<DataError>("{}: topic {} has another name above; keep one", place, *number);
  });
  if (names.empty()) fail<DataError>("{}", problem);
  for (const std::string& heading : headings) warn(monitor, "{}", heading);
  return names;
}

}  // namespace firth
