#include "formats/json_records.h"

#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "base/fail.h"

namespace firth {
namespace {

constexpr std::string_view kJsonSpaces = " \t\r\n";
constexpr std::size_t kLongestFieldName = 256;

// The UTF-16 unit of an escape such as \u00e9 at the start of the text, or 0.
unsigned escaped_unit(std::string_view text) {
  unsigned unit = 0;
  if (text.size() >= 6 && text.starts_with("\\u"))
    std::from_chars(&text[2], &text[2] + 4, unit, 16);
  return unit;
}

// The object at the start of `text`, without the two things that are valid JSON and that RapidJSON
// refuses. Half of a surrogate pair becomes an undecodable byte, and numbers are put in quotes, so
// that none is too large. Returns the object's length in `text`, or none if it does not end there.
std::optional<std::size_t> repair_record(std::string_view text, std::string& repaired) {
  repaired.clear();
  bool in_string = false;
  for (std::size_t at = 0, depth = 0, length = 1; at < text.size(); at += length) {
    const std::string_view rest = text.substr(at);
    const char c = rest[0];
    length = 1;
    if (in_string && c == '\\') {
      const unsigned unit = escaped_unit(rest);
      const bool paired = unit >> 10 == 0x36 && escaped_unit(rest.substr(6)) >> 10 == 0x37;
      const bool lone = unit >> 11 == 0x1B && !paired;
      length = paired ? 12 : lone ? 6 : 2;
      repaired += lone ? "\xFF" : rest.substr(0, length);
    } else if (!in_string && (c == '-' || (c >= '0' && c <= '9')) && !rest.starts_with("-I")) {
      length = std::min(rest.size(), rest.find_first_not_of("0123456789+-.eE"));
      repaired.append("\"").append(rest.substr(0, length)).append("\"");
    } else {
      repaired += c;
      in_string = in_string != (c == '"');
      if (!in_string && c == '{') ++depth;
      if (!in_string && c == '}' && --depth == 0) return at + 1;
    }
  }
  return std::nullopt;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): RapidJSON calls these by name.
class JsonStream {
 public:
  using Ch = char;

  explicit JsonStream(Input& input) : input_(input) {}

  // Passes over spaces. False at the end.
  bool find_record() {
    if (std::exchange(is_repaired_, false)) {
      piece_ = {};
      used_ = 0;
    }
    for (start_ = used_; kJsonSpaces.find(Peek()) != std::string_view::npos; start_ = used_) Take();
    input_.line = line_;
    return used_ < piece_.size();
  }
  void check_size() const {
    if (used_ - start_ <= kMaxRecordBytes) return;
    fail<DataError>("{}: the record is longer than the limit of {} bytes", input_.place(),
                    kMaxRecordBytes);
  }
  // Goes back to the record's start, and gives its repaired text. False if the record has no end.
  bool repeat_repaired() {
    std::optional<std::size_t> length;
    while (!(length = repair_record(piece_.substr(start_), repaired_))) {
      used_ = piece_.size();
      refill();
      if (used_ == piece_.size()) return false;
    }
    unrepaired_ = piece_.substr(start_, *length);
    input_.skip(start_ + *length);
    piece_ = repaired_;
    used_ = start_ = 0;
    line_ = input_.line;
    return is_repaired_ = true;
  }

  std::string_view record() const {
    return is_repaired_ ? unrepaired_ : piece_.substr(start_, used_ - start_);
  }

  char Peek() {
    if (used_ == piece_.size()) refill();
    return used_ < piece_.size() ? piece_[used_] : '\0';
  }
  char Take() {
    const char c = Peek();
    used_ += used_ < piece_.size() ? 1 : 0;
    line_ += c == '\n' ? 1 : 0;
    return c;
  }
  std::size_t Tell() const { return input_.position() + used_; }

  // Only parsing in place would write.
  static char* PutBegin() { return nullptr; }
  static void Put(char /*c*/) {}
  static std::size_t PutEnd(char* /*begin*/) { return 0; }

 private:
  // The current record stays in the piece, in case it must be repaired.
  [[gnu::noinline]] void refill() {
    if (is_repaired_) return;
    check_size();
    input_.skip(start_);
    used_ -= std::exchange(start_, 0);
    piece_ = input_.peek(std::min(2 * used_, kMaxRecordBytes) + (1 << 15));
  }

  Input& input_;
  std::string_view piece_;
  std::size_t start_ = 0;  // Of the record, in the piece.
  std::size_t used_ = 0;
  std::uint64_t line_ = 1;
  std::string repaired_;
  std::string_view unrepaired_;
  bool is_repaired_ = false;
};

// Objects within lists are passed over.
struct JsonFields : rapidjson::BaseReaderHandler<rapidjson::UTF8<>, JsonFields> {
  bool StartObject() {
    prefixes.push_back(path.size());
    objects_in_lists += lists > 0 ? 1 : 0;
    return prefixes.size() + lists <= kMaxJsonDepth;
  }
  bool EndObject(unsigned /*size*/) {
    prefixes.pop_back();
    objects_in_lists -= lists > 0 ? 1 : 0;
    return true;
  }
  bool Key(const char* text, unsigned size, bool /*copy*/) {
    if (lists > 0) return true;
    path.resize(prefixes.back());
    if (!path.empty()) path += '.';
    path.append(text, std::min<std::size_t>(size, kLongestFieldName + 1));
    return ++count <= kMaxJsonFields;
  }
  bool StartArray() {
    begin_value();
    return prefixes.size() + ++lists <= kMaxJsonDepth;
  }
  bool EndArray(unsigned /*size*/) {
    --lists;
    return true;
  }
  bool String(const char* text, unsigned size, bool /*copy*/) { return value({text, size}); }
  bool RawNumber(const char* text, unsigned size, bool /*copy*/) {
    const std::string_view number(text, size);
    return value(number.find_first_of("NI") == std::string_view::npos ? number : "");
  }
  bool Bool(bool truth) { return value(truth ? "true" : "false"); }
  bool Null() { return value(""); }

  void begin_value() {
    if (lists > 0) return;
    taking = path.size() <= kLongestFieldName && names.size() < kMostWantedFields && wanted(path);
    if (!taking) return;
    names.add(path);
    values.add("");
  }
  bool value(std::string_view text) {
    begin_value();
    if (!taking || objects_in_lists > 0) return true;
    if (!values[values.size() - 1].empty()) values.extend({&list_separator, 1});
    values.extend(text);
    return true;
  }

  std::function<bool(std::string_view)> wanted;
  char list_separator = ' ';
  CsvRow names;
  CsvRow values;
  std::string path;
  std::vector<std::size_t> prefixes;  // For each open object, the length of its path.
  std::size_t count = 0;              // Of the record's fields so far.
  std::size_t lists = 0;
  std::size_t objects_in_lists = 0;
  bool taking = false;
};
// NOLINTEND(readability-identifier-naming)

bool looks_like_json(std::string_view start) {
  std::string marks;
  for (const char c : start) {
    if (marks.size() < 3 && kJsonSpaces.find(c) == std::string_view::npos) marks += c;
  }
  return marks.starts_with("{\"") || marks == "[{\"";
}

struct JsonRecords::Parser {
  Input& input;
  JsonStream stream{input};
  JsonFields fields;
  rapidjson::Reader reader;
  bool in_array = false;

  rapidjson::ParseErrorCode parse() {
    fields = {.wanted = std::move(fields.wanted),
              .list_separator = fields.list_separator,
              .names = std::move(fields.names),
              .values = std::move(fields.values),
              .prefixes = std::move(fields.prefixes)};
    fields.names.clear();
    fields.values.clear();
    fields.prefixes.clear();
    constexpr unsigned kFlags = rapidjson::kParseStopWhenDoneFlag |
                                rapidjson::kParseNumbersAsStringsFlag |
                                rapidjson::kParseNanAndInfFlag;
    return reader.Parse<kFlags>(stream, fields).Code();
  }

  bool find_object() {
    while (stream.find_record()) {
      const char c = stream.Peek();
      if (c == '{') return true;
      if (in_array ? c != ',' && c != ']' : c != '[')
        fail<DataError>("{}: expected a JSON object, not {}", input.place(), excerpt({&c, 1}));
      in_array = stream.Take() != ']';
    }
    if (in_array) fail<DataError>("{} is cut short: its JSON array has no end", input.name());
    return false;
  }
};

JsonRecords::JsonRecords(Input& input, std::function<bool(std::string_view)> wanted,
                         char list_separator)
    : parser_(new Parser{input}) {
  parser_->fields.wanted = std::move(wanted);
  parser_->fields.list_separator = list_separator;
}

JsonRecords::~JsonRecords() = default;

bool JsonRecords::next() {
  if (!parser_->find_object()) return false;
  const JsonFields& fields = parser_->fields;
  auto error = parser_->parse();
  if ((error == rapidjson::kParseErrorStringUnicodeSurrogateInvalid ||
       error == rapidjson::kParseErrorNumberTooBig) &&
      parser_->stream.repeat_repaired())
    error = parser_->parse();
  if (fields.count > kMaxJsonFields) {
    fail<DataError>("{}: the record has more than the limit of {} fields", parser_->input.place(),
                    kMaxJsonFields);
  }
  if (error == rapidjson::kParseErrorTermination) {
    fail<DataError>("{}: the record is nested deeper than the limit of {}", parser_->input.place(),
                    kMaxJsonDepth);
  }
  if (error != rapidjson::kParseErrorNone) {
    fail<DataError>("{}: the record is not JSON: {}", parser_->input.place(),
                    rapidjson::GetParseError_En(error));
  }
  parser_->stream.check_size();
  return true;
}

const CsvRow& JsonRecords::names() const { return parser_->fields.names; }
const CsvRow& JsonRecords::values() const { return parser_->fields.values; }
std::string_view JsonRecords::raw() const { return parser_->stream.record(); }

}  // namespace firth
