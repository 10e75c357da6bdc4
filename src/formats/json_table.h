// JSON objects as a source of records. Objects may differ in their fields, so this source has just
// the columns that the job wants, in that order, and finds them anew in each object.
#pragma once

#include <deque>

#include "firth/records.h"
#include "formats/columns.h"
#include "formats/json_records.h"

namespace firth {

class JsonTable final : public RecordSource {
 public:
  // Reads ahead until it has met all the columns, within limits. Throws if it has not met one that
  // is needed. The input gives text, and must outlive this.
  JsonTable(Input& input, std::vector<Column> wanted, const TableFormat& format = {});

  // A name is empty if the first records lack the column.
  std::vector<std::string> columns() const override { return names_; }
  bool next() override;
  // `std::monostate` if the object lacks the field. A null is empty text.
  Cell cell(std::size_t column) override;
  std::string_view raw() const { return ahead_.empty() ? objects_.raw() : ahead_.front().raw; }

 private:
  struct Record {
    CsvRow values;
    Positions positions;
    std::uint64_t line = 0;
    std::string raw;
  };
  bool read_record();

  Input& input_;
  std::vector<Column> wanted_;
  JsonRecords objects_;
  std::vector<std::string> names_;
  CsvRow last_fields_;
  Positions last_positions_;
  std::deque<Record> ahead_;  // The front is the current record, if there is any.
  bool started_ = false;
};

}  // namespace firth
