#include "formats/arrow_column.h"

#include <cmath>
#include <cstring>
#include <limits>
#include <map>

#include "base/fail.h"
#include "base/parse.h"
#include "formats/cell.h"
#include "formats/csv_reader.h"
#include "io/lines.h"

namespace firth {
namespace {

const char* buffer_of(const ArrowArray& array, std::int64_t buffer) {
  return static_cast<const char*>(array.buffers[buffer]);
}

// Buffers need not be aligned.
template <class T>
T load_at(const ArrowArray& array, std::int64_t at) {
  T value;
  std::memcpy(&value, buffer_of(array, 1) + at * sizeof value, sizeof value);
  return value;
}

bool bit_at(const char* bits, std::int64_t at) { return ((bits[at / 8] >> at % 8) & 1) != 0; }

// A view is a length, and then up to 12 bytes of text; or else a prefix, a buffer and an offset.
std::string_view viewed_text(const ArrowArray& array, std::int64_t at) {
  const std::size_t size = load_at<std::uint32_t>(array, 4 * at);
  if (size <= 12) return {buffer_of(array, 1) + 16 * at + 4, size};
  return {buffer_of(array, 2 + load_at<std::int32_t>(array, 4 * at + 2)) +
              load_at<std::int32_t>(array, 4 * at + 3),
          size};
}

}  // namespace

ArrowColumn::ArrowColumn(const ArrowSchema& schema, std::string_view name, bool items_on_lines)
    : items_on_lines_(items_on_lines) {
  parse(schema.format, name);
  if (is_list()) items_ = std::make_unique<ArrowColumn>(*schema.children[0], name);
  if (schema.dictionary != nullptr)
    dictionary_ = std::make_unique<ArrowColumn>(*schema.dictionary, name);
}

void ArrowColumn::parse(std::string_view format, std::string_view name) {
  using enum Layout;
  struct Type {
    Layout layout;
    int bytes = 0;
    double scale = 1;
  };
  static const std::map<std::string_view, Type> kTypes = {
      {"n", {kNull}},           {"b", {kBoolean}},        {"c", {kSigned, 1}},
      {"C", {kUnsigned, 1}},    {"s", {kSigned, 2}},      {"S", {kUnsigned, 2}},
      {"i", {kSigned, 4}},      {"I", {kUnsigned, 4}},    {"l", {kSigned, 8}},
      {"L", {kUnsigned, 8}},    {"f", {kFloat, 4}},       {"g", {kFloat, 8}},
      {"u", {kText, 4}},        {"U", {kText, 8}},        {"z", {kText, 4}},
      {"Z", {kText, 8}},        {"vu", {kTextView}},      {"vz", {kTextView}},
      {"w:16", {kUuid}},        {"d", {kDecimal, 16}},    {"+l", {kList, 4}},
      {"+L", {kList, 8}},       {"+w", {kFixedList}},     {"tdD", {kTime, 4, 1 / 86400.0}},
      {"tdm", {kTime, 8, 1e3}}, {"tss", {kTime, 8}},      {"tsm", {kTime, 8, 1e3}},
      {"tsu", {kTime, 8, 1e6}}, {"tsn", {kTime, 8, 1e9}}, {"tDs", {kTime, 8}},
      {"tDm", {kTime, 8, 1e3}}, {"tDu", {kTime, 8, 1e6}}, {"tDn", {kTime, 8, 1e9}}};
  const std::size_t colon = format.find(':');
  auto found = kTypes.find(format);
  if (found == kTypes.end()) found = kTypes.find(format.substr(0, colon));
  const CsvRow parameters(format.substr(colon + 1), ',');
  if (found != kTypes.end()) {
    layout_ = found->second.layout;
    bytes_ = found->second.bytes;
    scale_ = found->second.scale;
    if (layout_ == kFixedList) bytes_ = parse_number<int>(parameters[0]).value_or(0);
    if (layout_ != kDecimal) return;
    scale_ = std::pow(10.0, parse_number<int>(parameters[1]).value_or(0));
    bytes_ = parse_number<int>(parameters[2]).value_or(128) / 8;
    if (bytes_ <= 16) return;
  }
  fail<DataError>("the column {} holds {}; cast it to text, numbers, times or lists of those",
                  excerpt(name), format == "+s" ? "structs" : "the Arrow type " + excerpt(format));
}

Cell ArrowColumn::at(const ArrowArray& array, std::int64_t index) {
  const std::int64_t at = array.offset + index;
  if (layout_ == Layout::kNull ||
      (array.null_count != 0 && array.buffers[0] != nullptr && !bit_at(buffer_of(array, 0), at)))
    return {};
  const Cell cell = value(array, at);
  if (!dictionary_) return cell;
  const auto* const code = std::get_if<std::int64_t>(&cell);
  if (code == nullptr || *code < 0 || *code >= array.dictionary->length)
    fail<DataError>("a value's code is not in its column's dictionary");
  return dictionary_->at(*array.dictionary, *code);
}

std::int64_t ArrowColumn::signed_at(const ArrowArray& array, std::int64_t at) const {
  if (bytes_ == 8) return load_at<std::int64_t>(array, at);
  if (bytes_ == 4) return load_at<std::int32_t>(array, at);
  return bytes_ == 2 ? load_at<std::int16_t>(array, at) : load_at<std::int8_t>(array, at);
}

Cell ArrowColumn::value(const ArrowArray& array, std::int64_t at) {
  switch (layout_) {
    case Layout::kNull:
      break;
    case Layout::kBoolean:
      return std::string_view(bit_at(buffer_of(array, 1), at) ? "true" : "false");
    case Layout::kSigned:
      return signed_at(array, at);
    case Layout::kUnsigned: {
      const std::int64_t bits = signed_at(array, at);
      if (bits >= 0) return bits;
      if (bytes_ < 8) return bits + (std::int64_t{1} << 8 * bytes_);
      return std::string_view(text_ = std::to_string(static_cast<std::uint64_t>(bits)));
    }
    case Layout::kFloat:
      return bytes_ == 4 ? load_at<float>(array, at) : load_at<double>(array, at);
    case Layout::kDecimal:
      return decimal(array, at);
    case Layout::kTime: {
      const auto ticks = static_cast<double>(signed_at(array, at));
      return Timestamp{scale_ < 1 ? std::round(ticks / scale_) : ticks / scale_};
    }
    case Layout::kText: {
      const std::int64_t first = signed_at(array, at);
      return std::string_view(buffer_of(array, 2) + first, signed_at(array, at + 1) - first);
    }
    case Layout::kTextView:
      return viewed_text(array, at);
    case Layout::kUuid:
      text_.clear();
      for (int i = 0; i < 16; ++i) {
        text_ += fmt::format("{}{:02x}", i % 2 == 0 && i >= 4 && i <= 10 ? "-" : "",
                             load_at<std::uint8_t>(array, 16 * at + i));
      }
      return std::string_view(text_);
    case Layout::kList:
      return joined(*array.children[0], signed_at(array, at), signed_at(array, at + 1));
    case Layout::kFixedList:
      return joined(*array.children[0], at * bytes_, (at + 1) * bytes_);
  }
  return {};
}

// Warehouses export ids as decimals of 38 digits, which must stay exact.
Cell ArrowColumn::decimal(const ArrowArray& array, std::int64_t at) {
  const __int128_t digits = bytes_ == 16 ? load_at<__int128_t>(array, at) : signed_at(array, at);
  if (scale_ != 1) return static_cast<double>(digits) / scale_;
  return std::string_view(text_ = fmt::format("{}", digits));
}

Cell ArrowColumn::joined(const ArrowArray& items, std::int64_t first, std::int64_t last) {
  text_.clear();
  for (std::int64_t i = first; i < last; ++i) {
    std::string_view rest = text_of(items_->at(items, i), item_text_);
    if (items_on_lines_) {
      (text_ += text_.empty() ? "" : "\n") += rest;
      continue;
    }
    char joiner = ' ';
    for (std::string_view word; !(word = take_word(rest)).empty(); joiner = '_') {
      if (!text_.empty()) text_ += joiner;
      text_ += word;
    }
  }
  return std::string_view(text_);
}

}  // namespace firth
