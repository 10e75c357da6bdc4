// The values of one column of an Arrow stream, as cells.
#pragma once

#include "firth/records.h"
#include "formats/arrow_abi.h"

namespace firth {

class ArrowColumn {
 public:
  // Throws for a type that has no cell, such as a struct or a map. `name` is for that message.
  ArrowColumn(const ArrowSchema& schema, std::string_view name, bool items_on_lines = false);

  bool is_list() const { return layout_ >= Layout::kList; }
  // Text is valid until the next call, and while the array is.
  Cell at(const ArrowArray& array, std::int64_t index);

 private:
  enum class Layout : std::uint8_t {
    kNull,
    kBoolean,
    kSigned,
    kUnsigned,
    kFloat,
    kDecimal,
    kTime,
    kText,
    kTextView,
    kUuid,
    kList,
    kFixedList,
  };

  void parse(std::string_view format, std::string_view name);
  Cell value(const ArrowArray& array, std::int64_t at);
  std::int64_t signed_at(const ArrowArray& array, std::int64_t at) const;
  Cell decimal(const ArrowArray& array, std::int64_t at);
  Cell joined(const ArrowArray& items, std::int64_t first, std::int64_t last);

  bool items_on_lines_;
  Layout layout_ = Layout::kNull;
  int bytes_ = 0;     // Of a value or an offset; or the items of a fixed list.
  double scale_ = 1;  // A time's ticks in a second, or the divisor of a decimal.
  std::unique_ptr<ArrowColumn> items_;
  std::unique_ptr<ArrowColumn> dictionary_;
  std::string text_;
  std::string item_text_;
};

}  // namespace firth
