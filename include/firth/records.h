// Tables in memory as inputs. Firth reads CSV, JSON, Parquet and data frames through this one
// interface, so a source of your own gets the same choice of columns, checks and account as a file.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "firth/options.h"

struct ArrowArrayStream;  // Of Arrow's C stream interface.

namespace firth {

struct Timestamp {
  double seconds;  // Since 1970, in UTC.
};

// A typed value. `std::monostate`, NaN and empty text all mean that it is missing. As an id, a
// number stands for its text, and 7.0 is "7".
using Cell = std::variant<std::monostate, std::string_view, std::int64_t, double, Timestamp>;

// Rows that are read once, in order. One thread at a time calls it, though not always the thread
// that started the job. What it throws ends the job.
class RecordSource {
 public:
  RecordSource() = default;
  RecordSource(const RecordSource&) = delete;
  RecordSource& operator=(const RecordSource&) = delete;
  virtual ~RecordSource() = default;

  virtual std::vector<std::string> columns() const = 0;
  // Called once before the first row, with the only columns that will be asked for, ascending.
  virtual void select(std::span<const std::size_t> /*columns*/) {}
  // Moves to the next row, or returns false at the end.
  virtual bool next() = 0;
  // Text must stay valid until the next row.
  virtual Cell cell(std::size_t column) = 0;
};

// The rows of an Arrow stream. It takes the stream over, and marks the argument as released. A list
// becomes the text of its items, with '_' for the white space within one.
std::unique_ptr<RecordSource> arrow_records(ArrowArrayStream* stream);

// Gives a source a path, which any function takes among its inputs while this lives:
//
//     const RecordInput events("events", std::make_unique<MyEvents>());
//     const VectorModel model = train_items({events.path()});
//
// Messages call it "<events>". Like a pipe, it can be read once, and on a cluster rank 0 reads it.
class RecordInput {
 public:
  RecordInput(std::string_view name, std::unique_ptr<RecordSource> source);

  const Path& path() const { return *path_; }

 private:
  std::shared_ptr<const Path> path_;
};

}  // namespace firth
