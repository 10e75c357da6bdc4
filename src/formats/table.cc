#include "formats/table.h"

#include <algorithm>
#include <utility>

#include "base/interruption.h"
#include "formats/chunk.h"
#include "formats/csv_records.h"
#include "formats/json_table.h"
#include "formats/list_source.h"
#include "text/word_breaker.h"

namespace firth {

Table::Table(OpenFile& file, std::vector<Column> columns, const TableFormat& format, ReadLog log)
    : file_(file), columns_(std::move(columns)), log_(log) {
  Input* const input = file.text();
  if (input == nullptr) {
    positions_ = choose_columns(file.records()->columns(), columns_, file.name());
  } else if (looks_like_json(input->peek(4096))) {
    is_json_ = true;
    for (Column& column : columns_) {
      column.needed = column.needed || (!column.asked.empty() && !column.usual.empty());
      positions_.emplace_back(positions_.size());
    }
    own_source_ = std::make_unique<JsonTable>(*input, columns_, format);
  } else {
    auto rows =
        std::make_unique<CsvRecords>(*input, file.file().bytes, columns_, format, log.warnings);
    positions_ = rows->positions();
    own_source_ = std::move(rows);
  }
  start();
  if (format.items_on_lines) put_list_items_on_lines(*source_);
}

Table::Table(OpenFile& file, std::vector<Column> columns, std::unique_ptr<RecordSource> source,
             Positions positions, ReadLog log)
    : file_(file),
      columns_(std::move(columns)),
      log_(log),
      own_source_(std::move(source)),
      positions_(std::move(positions)) {
  start();
}

Table::Table(const Table& whole, OpenFile& file, ReadLog log)
    : file_(file),
      columns_(whole.columns_),
      log_(log),
      positions_(whole.positions_),
      names_(whole.names_),
      is_json_(whole.is_json_),
      found_(whole.found_),
      cells_(columns_.size()),
      buffers_(columns_.size()) {}

Table::Table(const Table& whole, std::size_t rows, ReadLog log) : Table(whole, whole.file_, log) {
  source_ = whole.source_;
  rows_left_ = rows;
}

Table::Table(const Table& whole, OpenFile& piece, std::unique_ptr<DelimitedSource> source,
             ReadLog log)
    : Table(whole, piece, log) {
  own_source_ = std::move(source);
  source_ = own_source_.get();
}

void Table::start() {
  source_ = own_source_ ? own_source_.get() : file_.records();
  cells_.resize(columns_.size());
  buffers_.resize(columns_.size());
  positions_.resize(columns_.size());
  const std::vector<std::string>& names = names_ = source_->columns();
  std::vector<std::size_t> selected;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    const std::optional<std::size_t> at = positions_[i];
    found_.push_back(at && !(is_json_ && names[*at].empty()));
    if (!at) continue;
    if (found_[i] && !names[*at].empty())
      log_.account.columns.emplace(columns_[i].role, names[*at]);
    if (std::ranges::count(selected, *at) == 0) selected.push_back(*at);
  }
  std::ranges::sort(selected);
  source_->select(selected);
}

bool Table::next() try {
  if (rows_left_ == 0 && (delimited() == nullptr || !delimited()->has_more_records())) return false;
  rows_left_ -= rows_left_ > 0 ? 1 : 0;
  exhausted_ = !source_->next();
  if (exhausted_) return false;
  std::size_t bytes = 0;
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    if (!positions_[i]) continue;
    // A column that has two roles is asked for once, since a source may reuse its buffer.
    const auto first = std::ranges::find(positions_, positions_[i]) - positions_.begin();
    cells_[i] = std::cmp_less(first, i) ? cells_[first] : source_->cell(*positions_[i]);
    const auto* const text = std::get_if<std::string_view>(&cells_[i]);
    bytes += text == nullptr ? sizeof(double) : text->size() + 1;
  }
  if (file_.records() == nullptr) return true;
  file_.count_row(bytes);
  if (file_.line() % 4096 == 0) Interruption::point();
  return true;
} catch (const DataError& error) {
  if (file_.records() == nullptr) throw;
  fail<DataError>("{}: {}", file_.name(), MarkedMessage::of(error).text);
}

std::string_view Table::raw() const {
  if (const auto* const rows = dynamic_cast<const CsvRecords*>(source_)) return rows->raw();
  const auto* const objects = dynamic_cast<const JsonTable*>(source_);
  return objects == nullptr ? "" : objects->raw();
}

std::string_view Table::raw_header() const {
  const auto* const rows = dynamic_cast<const CsvRecords*>(source_);
  return rows == nullptr ? std::string_view() : rows->raw_header();
}

bool Table::drops_row_without(std::size_t column) {
  if (!is_missing(cells_[column])) return false;
  const std::string& role = columns_[column].role;
  ++log_.account.dropped_rows["missing_" + role];
  log_.warnings.note("the " + role + " is missing, so the row is dropped", file_.place());
  return true;
}

std::string checked_key(std::string_view text, std::string_view role, const OpenFile& file) {
  if (text.empty()) fail<DataError>("{}: the {} is missing", file.place(), role);
  if (text.size() > kMaxTokenBytes) {
    fail<DataError>("{}: the {} {} is longer than the limit of {} bytes", file.place(), role,
                    excerpt(text), kMaxTokenBytes);
  }
  return composed(text);
}

}  // namespace firth
