// What Firth asks of Apache Arrow, which does all decoding and encoding of Parquet. Each program
// links one definition of these functions: Arrow's C++ library or a refusal, from formats/parquet/;
// or, in the Python module, pyarrow, which must be the only Arrow in its process.
#pragma once

#include "base/range.h"
#include "base/sink.h"
#include "firth/records.h"

namespace firth {

class ParquetReader {
 public:
  ParquetReader() = default;
  ParquetReader(const ParquetReader&) = delete;
  ParquetReader& operator=(const ParquetReader&) = delete;
  virtual ~ParquetReader() = default;

  virtual std::vector<std::string> columns() const = 0;
  virtual std::vector<std::uint64_t> rows_per_group() const = 0;
  // Streams those row groups. The result has only the given columns, which are ascending, and must
  // not outlive the reader.
  virtual std::unique_ptr<RecordSource> read(Range groups,
                                             std::span<const std::size_t> columns) = 0;
};

// The values of one column in one row group, in Arrow's layout.
struct ColumnBuffer {
  enum class Type : std::uint8_t { kText, kInteger, kFloat, kBoolean };

  std::string name;
  Type type = Type::kText;
  std::string data;                         // UTF-8, 64-bit integers, 32-bit floats, or bits.
  std::vector<std::int32_t> offsets = {0};  // Of text.
};

class ParquetWriter {
 public:
  ParquetWriter() = default;
  ParquetWriter(const ParquetWriter&) = delete;
  ParquetWriter& operator=(const ParquetWriter&) = delete;
  virtual ~ParquetWriter() = default;

  virtual void write_row_group(std::span<const ColumnBuffer> columns, std::size_t rows) = 0;
  virtual void finish() = 0;
};

// Copies some rows of Parquet files into one, with all their columns.
class ParquetFilter {
 public:
  ParquetFilter() = default;
  ParquetFilter(const ParquetFilter&) = delete;
  ParquetFilter& operator=(const ParquetFilter&) = delete;
  virtual ~ParquetFilter() = default;

  // `keep` has a bit for each row, lowest first. Throws if the columns differ from earlier files'.
  virtual void copy(const Path& path, std::string_view keep) = 0;
  virtual void finish() = 0;
};

std::unique_ptr<ParquetFilter> filter_parquet(const std::string& name, Sink sink);
std::unique_ptr<ParquetReader> open_parquet(const Path& path);
// The file's bytes go to the sink. Only the columns' names and types count here.
std::unique_ptr<ParquetWriter> create_parquet(const std::string& name,
                                              std::span<const ColumnBuffer> columns, Sink sink);

}  // namespace firth
