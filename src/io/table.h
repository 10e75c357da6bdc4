// The columns that a job wants of a CSV or TSV table. The header shows the separator, and whatever
// stands above it is a title.
#pragma once

#include "io/cells.h"

namespace firth {

struct Column {
  std::string flag;   // That names it, without the dashes.
  std::string asked;  // A name; or a number from 1, for a table without a header; or empty.
  std::vector<std::string_view> usual;  // If none was asked for. Each may be followed by "id".
  bool needed = true;
};

class Table {
 public:
  Table(const Path& path, const std::vector<Column>& columns);

  bool next();
  bool has(std::size_t column) const { return positions_[column].has_value(); }
  std::string_view operator[](std::size_t column) const {
    return reader_.cells()[positions_[column].value()];
  }
  const CellReader& reader() const { return reader_; }

 private:
  void start_at_header(const std::vector<Column>& columns);
  void start_without_header(const std::vector<Column>& columns);

  CellReader reader_;
  std::vector<std::optional<std::size_t>> positions_;
  Cells header_;
  std::size_t width_ = 0;
};

}  // namespace firth
