// The library's Parquet, by way of pyarrow and python/firth/_parquet.py.
#include <nanobind/stl/vector.h>

#include "gil.h"
#include "present/memory_inputs.h"
#include "records.h"

namespace firth {
namespace python {
namespace {

nb::object parquet_class(const char* name) {
  return nb::module_::import_("firth._parquet").attr(name);
}

// Python gets the exception back as it was raised. The command prints it without its traceback.
class PyarrowError final : public nb::python_error {
 public:
  explicit PyarrowError(const nb::python_error& error)
      : nb::python_error(error), message_(to_bytes(nb::str(error.value()))) {}
  const char* what() const noexcept override { return message_.what(); }

 private:
  std::runtime_error message_;  // Unlike a string, it is copied without throwing.
};

void with_pyarrow(const std::function<void()>& call) {
  with_gil([&] {
    try {
      call();
    } catch (const nb::python_error& error) {
      throw PyarrowError(error);
    }
  });
}

class PyarrowReader final : public ParquetReader {
 public:
  explicit PyarrowReader(const Path& path) {
    with_pyarrow([&] {
      file_ = share(parquet_class("Reader")(to_text(path.string())));
      names_ = to_vector<std::string>(file_->attr("names"));
      rows_ = nb::cast<std::vector<std::uint64_t>>(file_->attr("rows_per_group"));
    });
  }

  std::vector<std::string> columns() const override { return names_; }
  std::vector<std::uint64_t> rows_per_group() const override { return rows_; }

  std::unique_ptr<RecordSource> read(Range groups, std::span<const std::size_t> columns) override {
    std::unique_ptr<RecordSource> rows;
    with_pyarrow([&] {
      rows = to_arrow_records(file_->attr("read")(groups.first, groups.last,
                                                  std::vector(columns.begin(), columns.end())));
    });
    return rows;
  }

 private:
  SharedObject file_;
  std::vector<std::string> names_;
  std::vector<std::uint64_t> rows_;
};

// The call returns the file's next bytes.
void pass_on(const Sink& sink, const std::function<nb::object()>& call) {
  std::string bytes;
  with_pyarrow([&] {
    const auto written = nb::cast<nb::bytes>(call());
    bytes.assign(written.c_str(), written.size());
  });
  sink(bytes);
}

class PyarrowWriter final : public ParquetWriter {
 public:
  PyarrowWriter(const std::string& name, std::span<const ColumnBuffer> columns, Sink sink)
      : sink_(std::move(sink)) {
    with_pyarrow([&] {
      nb::list fields;
      for (const ColumnBuffer& column : columns)
        fields.append(nb::make_tuple(to_text(column.name), static_cast<int>(column.type)));
      writer_ = share(parquet_class("Writer")(to_text(name), fields));
    });
  }

  void write_row_group(std::span<const ColumnBuffer> columns, std::size_t rows) override {
    pass_on(sink_, [&] {
      nb::list buffers;
      for (const auto& [name, type, data, offsets] : columns) {
        buffers.append(nb::make_tuple(nb::bytes(offsets.data(), std::span(offsets).size_bytes()),
                                      nb::bytes(data.data(), data.size())));
      }
      return writer_->attr("write_row_group")(buffers, rows);
    });
  }

  void finish() override {
    pass_on(sink_, [&] { return writer_->attr("finish")(); });
  }

 private:
  Sink sink_;
  SharedObject writer_;
};

class PyarrowFilter final : public ParquetFilter {
 public:
  PyarrowFilter(const std::string& name, Sink sink) : sink_(std::move(sink)) {
    with_pyarrow([&] { filter_ = share(parquet_class("Filter")(to_text(name))); });
  }

  void copy(const Path& path, std::string_view keep) override {
    with_pyarrow([&] {
      filter_->attr("begin")(to_text(path.string()), nb::bytes(keep.data(), keep.size()));
    });
    for (bool more = true; more;) {
      pass_on(sink_, [&] {
        more = nb::cast<bool>(filter_->attr("copy_some")());
        return filter_->attr("take")();
      });
    }
  }

  void finish() override {
    pass_on(sink_, [&] { return filter_->attr("finish")(); });
  }

 private:
  Sink sink_;
  SharedObject filter_;
};

}  // namespace
}  // namespace python

std::unique_ptr<ParquetFilter> filter_parquet(const std::string& name, Sink sink) {
  return std::make_unique<python::PyarrowFilter>(name, std::move(sink));
}

std::unique_ptr<ParquetReader> open_parquet(const Path& path) {
  return std::make_unique<python::PyarrowReader>(path);
}

std::unique_ptr<ParquetWriter> create_parquet(const std::string& name,
                                              std::span<const ColumnBuffer> columns, Sink sink) {
  return std::make_unique<python::PyarrowWriter>(name, columns, std::move(sink));
}

}  // namespace firth
