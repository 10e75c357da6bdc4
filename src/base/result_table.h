// A table of results in memory, which is written to a file or handed to Python alike.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace firth {

class ResultTable {
 public:
  struct Column {
    std::string name;
    std::variant<std::vector<std::string>, std::vector<std::int64_t>, std::vector<float>,
                 std::vector<bool>>
        cells;
  };

  // Adds a cell to the column of that name, which is made if it is new. A row adds one to each.
  ResultTable& text(std::string_view column, std::string_view cell) {
    return add<std::string>(column, cell);
  }
  ResultTable& integer(std::string_view column, std::size_t cell) {
    return add<std::int64_t>(column, cell);
  }
  ResultTable& real(std::string_view column, double cell) { return add<float>(column, cell); }
  ResultTable& truth(std::string_view column, bool cell) { return add<bool>(column, cell); }

  std::vector<Column>& columns() { return columns_; }
  const std::vector<Column>& columns() const { return columns_; }

 private:
  template <class T, class Cell>
  ResultTable& add(std::string_view name, Cell cell) {
    auto column = std::ranges::find(columns_, name, &Column::name);
    if (column == columns_.end())
      column = columns_.insert(column, {std::string(name), std::vector<T>()});
    std::get<std::vector<T>>(column->cells).push_back(static_cast<T>(cell));
    return *this;
  }

  std::vector<Column> columns_;
};

}  // namespace firth
