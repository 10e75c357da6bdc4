#include "search/key_lists.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <limits>

#include "base/parse.h"
#include "base/range.h"
#include "formats/csv_reader.h"
#include "io/lines.h"
#include "model/vector_tables.h"
#include "text/word_breaker.h"

namespace firth {
namespace {

// Each line is split in the way that gives it a key of the model, if there is one. Spaces separate
// only if `spaced`, and not in a file that has another separator, or "red fox" would pass for
// "red".
template <class Visit>
void for_each_keyed_row(const ModelFile& model, const Path& path, bool spaced,
                        const Monitor& monitor, Visit visit) {
  std::string_view separators = spaced ? " ,;\t" : ",;\t";
  for_each_line(path, monitor, [&](std::string_view line, const Input& input) {
    // A spreadsheet saves an empty row as its separators.
    if (line.find_first_not_of(" ,;\t") == std::string_view::npos && !model.find(line)) return;
    const char plain = separator_of(line);
    CsvRow cells(line, plain == ' ' && !spaced ? '\t' : plain);
    for (const char separator : std::string(separators)) {
      CsvRow other(line, separator);
      if (!model.find_typed(other[0])) continue;
      if (separator != ' ' && other.filled() > 1) separators = ",;\t";
      cells = std::move(other);
    }
    if (cells.filled() > 0) visit(cells, input);
  });
}

// Where the key and its labels stand in a row.
struct LabelColumns {
  std::size_t key = 0;
  Range labels = {1, std::numeric_limits<std::size_t>::max()};
};

// A header with one column of labels leaves the other columns out.
std::optional<LabelColumns> named_label_columns(const CsvRow& header) {
  const std::array names = {"label", "labels", "class", "category", "group"};
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < header.size(); ++i) {
    if (std::ranges::count(names, column_name(header[i])) > 0) found.push_back(i);
  }
  if (found.size() != 1 || header.filled() < 2) return std::nullopt;
  return LabelColumns{found[0] == 0 ? 1U : 0U, {found[0], found[0] + 1}};
}

// Below a header such as "id,name,target", not every column after the key holds labels.
void refuse_unclear_header(const CsvRow& header, const Input& input) {
  const std::string first = column_name(header[0]);
  const std::array keys = {"id",   "key",    "node",   "item",  "word",
                           "name", "nodeid", "itemid", "docid", "userid"};
  if (header.filled() < 3 || std::ranges::count(keys, first) == 0) return;
  std::vector<std::string> names = header.strings();
  const auto stem = [](const std::string& name) {
    const std::string plain = column_name(name);
    return plain.substr(0, plain.find_last_not_of("0123456789") + 1);
  };
  const auto is_like_second = [&](const std::string& name) { return stem(name) == stem(names[1]); };
  if (std::all_of(names.begin() + 1, names.begin() + header.filled(), is_like_second)) return;
  for (std::string& name : names) name = excerpt(name);
  fail<DataError>("{}: any of the columns {} could hold the labels; name that column 'label'",
                  input.place(), fmt::join(names.begin() + 1, names.end(), ", "));
}

// A cell of several numbers is several labels.
std::vector<std::string> labels_in(const CsvRow& cells, Range columns) {
  std::vector<std::string> labels;
  for (std::size_t i = columns.first; i < std::min(columns.last, cells.size()); ++i) {
    const std::vector<std::string_view> words = split_spaces(cells[i]);
    if (std::ranges::all_of(words, [](auto word) { return parse_integer(word).has_value(); })) {
      labels.insert(labels.end(), words.begin(), words.end());
    } else {
      labels.emplace_back(cells[i]);
    }
  }
  return labels;
}

}  // namespace

std::vector<Id> read_key_list(const ModelFile& model, const Path& path, const Monitor& monitor) {
  std::vector<Id> ids;
  std::size_t unknown = 0;
  std::string example;
  for_each_keyed_row(model, path, false, monitor, [&](const CsvRow& cells, const Input&) {
    if (const auto id = model.find_typed(cells[0])) {
      ids.push_back(*id);
    } else if (unknown++ == 0) {
      example = excerpt(cells[0]);
    }
  });
  if (ids.empty()) fail<DataError>("{} lists no key of {}", path.string(), model.name());
  if (unknown > 0)
    warn(monitor, "{} has {} no key of the model, such as {}", path.string(),
         plural(unknown, "line that is", "lines that are"), example);
  std::ranges::sort(ids);
  ids.erase(std::ranges::unique(ids).begin(), ids.end());
  return ids;
}

Labelled read_labels(const ModelFile& model, const Path& path, const Monitor& monitor) {
  constexpr std::size_t kMostHeadings = 5;
  constexpr std::size_t kMostLabels = 1000;
  vector_table(model);  // Throws if there is none.
  Labelled labelled;
  KeyTable keys;
  KeyTable names;
  std::size_t headings = 0;
  std::optional<LabelColumns> named;
  for_each_keyed_row(model, path, true, monitor, [&](const CsvRow& cells, const Input& input) {
    const LabelColumns columns = named.value_or(LabelColumns());
    const std::string_view key = cells[columns.key];
    const bool known = model.find_typed(key).has_value();
    if (!named && keys.size() == 0 && (!known || named_label_columns(cells)) &&
        headings++ < kMostHeadings) {
      named = named_label_columns(cells);
      if (!named) refuse_unclear_header(cells, input);
      // Under such a header, a row may still go on with further labels.
      if (named && cells.size() == 2 && named->key == 0) named = LabelColumns();
      if (!named || known) warn(monitor, "{}: took {} for a heading", input.place(), excerpt(key));
      return;
    }
    const std::vector<std::string> labels = labels_in(cells, columns.labels);
    if (labels.empty() && cells.size() < 2)
      fail<DataError>("{}: {} has no label", input.place(), excerpt(key));
    if (labels.empty()) return;
    keys.add(key);
    const auto id = find_trained(model, key);
    if (!id) return;
    for (const std::string& label : labels) {
      std::vector<Id>& own = labelled.of_key[*id];
      const Id number = names.add(fold(label));
      if (number == labelled.names.size()) labelled.names.push_back(label);
      if (std::ranges::count(own, number) == 0) own.push_back(number);
    }
  });
  if (labelled.of_key.empty())
    fail<DataError>("{} labels no trained key of {}", path.string(), model.name());
  if (names.size() > kMostLabels) {
    fail<DataError>("{} has {} distinct labels, and the limit is {}; is one column not a label?",
                    path.string(), names.size(), kMostLabels);
  }
  labelled.listed = keys.size();
  return labelled;
}

}  // namespace firth
