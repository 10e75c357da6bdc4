// Parquet through Arrow's C++ library.
#include <arrow/array/array_primitive.h>
#include <arrow/array/util.h>
#include <arrow/c/abi.h>
#include <arrow/c/bridge.h>
#include <arrow/compute/api_vector.h>
#include <arrow/compute/exec.h>
#include <arrow/io/file.h>
#include <arrow/memory_pool.h>
#include <arrow/record_batch.h>
#include <arrow/util/byte_size.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/arrow/writer.h>
#include <parquet/file_reader.h>

#include <array>
#include <numeric>

#include "base/fail.h"
#include "base/parquet_library.h"

namespace firth {
namespace {

// Arrow's own allocators reserve a gigabyte of addresses, which a `ulimit` may not allow.
arrow::MemoryPool* arrow_pool() { return arrow::system_memory_pool(); }

void add_leaves(const parquet::arrow::SchemaField& field, std::vector<int>& leaves) {
  if (field.is_leaf()) leaves.push_back(field.column_index);
  for (const auto& child : field.children) add_leaves(child, leaves);
}

class ArrowParquetReader final : public ParquetReader {
 public:
  explicit ArrowParquetReader(const Path& path) : name_(path) {
    parquet::ReaderProperties pages(arrow_pool());
    pages.enable_buffered_stream();  // A page at a time, however large a row group is.
    pages.set_buffer_size(1 << 16);
    pages.set_page_checksum_verification(true);
    parquet::ArrowReaderProperties batches;
    batches.set_pre_buffer(false);
    batches.set_batch_size(2048);
    parquet::arrow::FileReaderBuilder builder;
    check(builder.Open(checked(arrow::io::ReadableFile::Open(name_, arrow_pool())), pages));
    reader_ = checked(builder.memory_pool(arrow_pool())->properties(batches)->Build());
  }

  std::vector<std::string> columns() const override {
    std::vector<std::string> names;
    for (const auto& each : reader_->manifest().schema_fields) names.push_back(each.field->name());
    return names;
  }

  std::vector<std::uint64_t> rows_per_group() const override {
    const auto metadata = reader_->parquet_reader()->metadata();
    std::vector<std::uint64_t> rows(metadata->num_row_groups());
    for (int i = 0; i < metadata->num_row_groups(); ++i)
      rows[i] = metadata->RowGroup(i)->num_rows();
    return rows;
  }

  std::unique_ptr<RecordSource> read(Range groups, std::span<const std::size_t> columns) override {
    std::vector<int> numbers(groups.size());
    std::iota(numbers.begin(), numbers.end(), groups.first);
    std::vector<int> leaves;
    for (const std::size_t column : columns)
      add_leaves(reader_->manifest().schema_fields[column], leaves);
    ArrowArrayStream stream{};
    check(arrow::ExportRecordBatchReader(checked(reader_->GetRecordBatchReader(numbers, leaves)),
                                         &stream));
    return arrow_records(&stream);
  }

  std::shared_ptr<arrow::Schema> schema() const {
    std::shared_ptr<arrow::Schema> schema;
    check(reader_->GetSchema(&schema));
    return schema;
  }

  void filter(std::string_view keep, const std::function<void(const arrow::RecordBatch&)>& take) {
    const auto bits = std::make_shared<arrow::Buffer>(keep);
    const auto batches = checked(reader_->GetRecordBatchReader());
    arrow::compute::ExecContext context(arrow_pool());
    for (std::int64_t first = 0; const auto batch = checked(batches->Next());) {
      const std::int64_t rows = batch->num_rows();
      if (first + rows > 8 * std::ssize(keep)) fail<DataError>("{} has changed meanwhile", name_);
      const arrow::BooleanArray mask(rows, bits, nullptr, 0, first);
      take(*checked(arrow::compute::Filter(batch, mask, arrow::compute::FilterOptions(), &context))
                .record_batch());
      first += rows;
    }
  }

 private:
  void check(const arrow::Status& status) const {
    if (!status.ok())
      fail<DataError>("{} cannot be read as Parquet: {}", name_, printable(status.message()));
  }
  template <class T>
  T checked(arrow::Result<T> result) const {
    check(result.status());
    return std::move(result).ValueUnsafe();
  }

  std::string name_;
  std::unique_ptr<parquet::arrow::FileReader> reader_;
};

// Collects Arrow's bytes, so that the sink's errors need not pass through Arrow.
class PendingBytes final : public arrow::io::OutputStream {
 public:
  arrow::Status Write(const void* data, std::int64_t size) override {
    bytes.append(static_cast<const char*>(data), size);
    position_ += size;
    return arrow::Status::OK();
  }
  arrow::Result<std::int64_t> Tell() const override { return position_; }
  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }

  std::string bytes;

 private:
  std::int64_t position_ = 0;
};

// A Parquet file whose bytes go to a sink.
class ParquetSink {
 public:
  ParquetSink(std::string name, Sink sink) : name_(std::move(name)), sink_(std::move(sink)) {}

  std::unique_ptr<parquet::arrow::FileWriter> open(const arrow::Schema& schema, bool dictionary) {
    parquet::WriterProperties::Builder properties;
    properties.memory_pool(arrow_pool())->compression(parquet::Compression::SNAPPY);
    if (!dictionary) properties.disable_dictionary();
    auto writer = parquet::arrow::FileWriter::Open(
        schema, arrow_pool(), pending_, properties.build(),
        parquet::ArrowWriterProperties::Builder().store_schema()->build());
    pass_on(writer.status());
    return std::move(writer).ValueUnsafe();
  }

  void pass_on(const arrow::Status& status) {
    if (!status.ok()) fail<FileError>("cannot write {}: {}", name_, printable(status.message()));
    sink_(pending_->bytes);
    pending_->bytes.clear();
  }

 private:
  std::string name_;
  Sink sink_;
  std::shared_ptr<PendingBytes> pending_ = std::make_shared<PendingBytes>();
};

class ArrowParquetWriter final : public ParquetWriter, private ParquetSink {
 public:
  ArrowParquetWriter(std::string name, std::span<const ColumnBuffer> columns, Sink sink)
      : ParquetSink(std::move(name), std::move(sink)) {
    const std::array types = {arrow::utf8(), arrow::int64(), arrow::float32(), arrow::boolean()};
    arrow::FieldVector fields;
    for (const ColumnBuffer& column : columns)
      fields.push_back(arrow::field(column.name, types[static_cast<std::size_t>(column.type)]));
    schema_ = arrow::schema(fields);
    writer_ = open(*schema_, false);  // Most columns are floats that never repeat.
  }

  void write_row_group(std::span<const ColumnBuffer> columns, std::size_t rows) override {
    pass_on(writer_->NewRowGroup());
    for (int i = 0; const ColumnBuffer& column : columns) {
      arrow::BufferVector buffers = {nullptr};
      if (column.type == ColumnBuffer::Type::kText)
        buffers.push_back(arrow::Buffer::Wrap(column.offsets));
      buffers.push_back(std::make_shared<arrow::Buffer>(std::string_view(column.data)));
      pass_on(writer_->WriteColumnChunk(*arrow::MakeArray(arrow::ArrayData::Make(
          schema_->field(i++)->type(), static_cast<std::int64_t>(rows), buffers, 0))));
    }
  }

  void finish() override { pass_on(writer_->Close()); }

 private:
  std::shared_ptr<arrow::Schema> schema_;
  std::unique_ptr<parquet::arrow::FileWriter> writer_;
};

class ArrowParquetFilter final : public ParquetFilter, private ParquetSink {
 public:
  using ParquetSink::ParquetSink;

  void copy(const Path& path, std::string_view keep) override {
    constexpr std::int64_t kGroupBytes = 1 << 26;
    ArrowParquetReader reader(path);
    if (!writer_) writer_ = open(*reader.schema(), true);
    if (!reader.schema()->Equals(*writer_->schema()))
      fail<DataError>("{} has other columns than the files before it", path.string());
    reader.filter(keep, [&](const arrow::RecordBatch& batch) {
      if (batch.num_rows() == 0) return;
      if (group_bytes_ >= kGroupBytes) {
        pass_on(writer_->NewBufferedRowGroup());
        group_bytes_ = 0;
      }
      pass_on(writer_->WriteRecordBatch(batch));
      group_bytes_ += arrow::util::TotalBufferSize(batch);
    });
  }

  void finish() override { pass_on(writer_->Close()); }

 private:
  std::unique_ptr<parquet::arrow::FileWriter> writer_;
  std::int64_t group_bytes_ = 0;
};

}  // namespace

std::unique_ptr<ParquetFilter> filter_parquet(const std::string& name, Sink sink) {
  return std::make_unique<ArrowParquetFilter>(name, std::move(sink));
}

std::unique_ptr<ParquetReader> open_parquet(const Path& path) {
  return std::make_unique<ArrowParquetReader>(path);
}

std::unique_ptr<ParquetWriter> create_parquet(const std::string& name,
                                              std::span<const ColumnBuffer> columns, Sink sink) {
  return std::make_unique<ArrowParquetWriter>(name, columns, std::move(sink));
}

}  // namespace firth
