// Reading JSON Lines, or an array of objects, one object at a time. RapidJSON is used here because
// it keeps a number as it was written, passes undecodable bytes on, and takes Python's NaN.
#pragma once

#include <functional>
#include <memory>

#include "formats/csv_reader.h"

namespace firth {

inline constexpr std::size_t kMaxJsonDepth = 1000;
inline constexpr std::size_t kMaxJsonFields = std::size_t{1} << 20;
inline constexpr std::size_t kMostWantedFields = 1024;  // Further ones are passed over.

// Whether the text begins as such a file does.
bool looks_like_json(std::string_view start);

class JsonRecords {
 public:
  // A nested field is named like "user.id". The input must outlive this.
  JsonRecords(Input& input, std::function<bool(std::string_view name)> wanted,
              char list_separator = ' ');
  JsonRecords(const JsonRecords&) = delete;
  JsonRecords& operator=(const JsonRecords&) = delete;
  ~JsonRecords();

  bool next();
  // The record's wanted fields. A list's items are joined, and null is empty.
  const CsvRow& names() const;
  const CsvRow& values() const;
  std::string_view raw() const;  // The object as the file has it.

 private:
  struct Parser;
  std::unique_ptr<Parser> parser_;
};

}  // namespace firth
