#include "formats/attributes.h"

#include <numeric>

#include "formats/chunk.h"
#include "formats/csv_records.h"
#include "formats/json_records.h"
#include "text/word_breaker.h"

namespace firth {
namespace {

std::string_view without_outer_spaces(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(kBlanks)));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

class AttributeReader {
 public:
  AttributeReader(const Column& key, const std::string& name_column, RowTally& tally)
      : key_(key),
        name_{.role = "name", .flag = "name-column", .needed = false, .preferred = name_column},
        tally_(tally) {}

  void read(OpenFile& file, const TableFormat& format) {
    Input* const input = file.text();
    if (input == nullptr) {
      read_rows(*file.records(), file);
    } else if (looks_like_json(input->peek(4096))) {
      read_objects(file);
    } else {
      CsvRecords rows(*input, file.file().bytes, {&key_, 1}, format, tally_.scan.warnings);
      read_rows(rows, file);
    }
  }

  AttributeTable finish() {
    for (std::vector<Id>& list : lists_) table_.lists.add(std::move(list));
    for (const Id id : table_.lists.ids) ++table_.attributes.counts[id];
    if (tally_.scan.account.columns.contains("name")) table_.names.resize(lists_.size());
    return std::move(table_);
  }

 private:
  void read_rows(RecordSource& rows, OpenFile& file) {
    const std::vector<std::string> header = rows.columns();
    use_header(header, file.name());
    std::vector<std::size_t> all(header.size());
    std::iota(all.begin(), all.end(), 0);
    rows.select(all);
    std::string buffer;
    for (CsvRow row; rows.next(); row.clear()) {
      std::size_t bytes = 0;
      for (const std::size_t column : all) {
        row.add(text_of(rows.cell(column), buffer));
        bytes += row[column].size() + 1;
      }
      if (file.text() == nullptr) file.count_row(bytes);
      add_row(row, file);
    }
  }

  void read_objects(OpenFile& file) {
    JsonRecords objects(*file.text(), [](std::string_view) { return true; });
    for (std::optional<CsvRow> fields; objects.next(); add_row(objects.values(), file)) {
      if (fields == objects.names()) continue;
      fields = objects.names();
      use_header(fields->strings(), file.place());
    }
  }

  void use_header(const std::vector<std::string>& header, const std::string& place) {
    if (header.size() >= kMostWantedFields)
      fail<DataError>("{}: attributes may have at most {} columns", place, kMostWantedFields - 1);
    const Positions found = choose_columns(header, std::array{key_, name_}, place);
    key_at_ = found[0].value();
    name_at_ = found[1];
    tally_.scan.account.columns.emplace(key_.role, header[key_at_]);
    if (name_at_) tally_.scan.account.columns.emplace(name_.role, header[*name_at_]);
    prefixes_.clear();
    for (const std::string& name : header)
      prefixes_.push_back(column_name(name.substr(0, kMaxTokenBytes)) + '=');
  }

  void add_row(const CsvRow& row, const OpenFile& file) {
    tally_.end_row();
    if (row[key_at_].empty()) {
      ++tally_.scan.account.dropped_rows["missing_" + key_.role];
      tally_.scan.warnings.note("the " + key_.role + " is missing, so the row is dropped",
                                file.place());
      return;
    }
    ++tally_.scan.account.tokens;
    const Id key = table_.keys.add(checked_key(row[key_at_], key_.role, file));
    lists_.resize(table_.keys.size());
    if (name_at_) {
      table_.names.resize(lists_.size());
      if (table_.names[key].empty()) table_.names[key] = row[*name_at_];
    }
    for (std::size_t column = 0; column < prefixes_.size(); ++column) {
      std::string_view rest = row[column];
      if (!is_ascii(rest) && !is_utf8(rest) && tally_.scan.account.undecodable++ == 0)
        tally_.scan.first_undecodable = file.place();
      while (column != key_at_ && !rest.empty()) {
        const std::string_view value = rest.substr(0, rest.find('|'));
        rest.remove_prefix(std::min(rest.size(), value.size() + 1));
        add_value(prefixes_[column], without_outer_spaces(value), lists_[key]);
      }
    }
  }

  void add_value(const std::string& prefix, std::string_view value, std::vector<Id>& list) {
    const auto add = [&](std::string_view text) {
      if (text.empty() || text.size() > kMaxTokenBytes) return;
      list.push_back(table_.attributes.add(prefix + std::string(text), 0));
    };
    if (value.size() <= kMaxTokenBytes) add(normalized_word(value, kTokenizerVersion));
    breaker_.split(value, add);
  }

  const Column& key_;
  Column name_;
  RowTally& tally_;
  WordBreaker breaker_;
  std::size_t key_at_ = 0;
  std::optional<std::size_t> name_at_;
  std::vector<std::string> prefixes_;  // Of each column's attributes.
  AttributeTable table_;
  std::vector<std::vector<Id>> lists_;
};

}  // namespace

void AttributeLists::add(std::vector<Id> list) {
  std::ranges::sort(list);
  std::ranges::unique_copy(list, std::back_inserter(ids));
  offsets.push_back(ids.size());
}

AttributeTable read_attributes(std::span<const Path> inputs, const Column& key,
                               const std::string& name_column, TableFormat format,
                               RowTally& tally) {
  if (format.header == false)
    fail<OptionError>("a table of attributes needs a header to name them; leave --header out");
  format.header = true;
  AttributeReader reader(key, name_column, tally);
  tally.read_files(divide_tables(inputs, format.encoding, Communicator(Group())), format.encoding,
                   [&](OpenFile& file) { reader.read(file, format); });
  return reader.finish();
}

}  // namespace firth
