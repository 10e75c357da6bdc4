#include "records.h"

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <cmath>

#include "gil.h"
#include "present/memory_inputs.h"

namespace firth::python {
namespace {

ArrowArrayStream* stream_in(nb::handle capsule) {
  void* const stream = PyCapsule_GetPointer(capsule.ptr(), "arrow_array_stream");
  if (stream == nullptr) throw nb::python_error();
  return static_cast<ArrowArrayStream*>(stream);
}

// Strings are encoded here, which is far quicker than a call of `to_string`.
nb::bytes bytes_of(nb::handle value, nb::handle to_string) {
  if (PyUnicode_CheckExact(value.ptr())) {
    if (PyObject* const utf8 = PyUnicode_AsUTF8String(value.ptr()))
      return nb::steal<nb::bytes>(utf8);
    PyErr_Clear();  // It has surrogate escapes.
  }
  return nb::cast<nb::bytes>(to_string(value));
}

// One batch of one column, copied so that it can be read without the interpreter's lock.
class ColumnBatch {
 public:
  // The arguments are a `firth._frames.Batch`. Returns the number of rows.
  std::size_t assign(const std::string& type, nb::handle values, nb::handle to_string) {
    type_ = type.at(0);
    if (type == "integer") return copy(values, integers_);
    if (type != "object") return copy(values, reals_);
    bytes_.clear();
    ends_.assign(1, 0);
    for (const nb::handle value : nb::borrow<nb::list>(values)) {
      const nb::bytes encoded = bytes_of(value, to_string);
      bytes_.append(encoded.c_str(), encoded.size());
      ends_.push_back(bytes_.size());
    }
    return ends_.size() - 1;
  }

  Cell operator[](std::size_t row) const {
    if (type_ == 'i') return integers_[row];
    if (type_ == 'o')
      return std::string_view(bytes_).substr(ends_[row], ends_[row + 1] - ends_[row]);
    if (type_ == 't' && !std::isnan(reals_[row])) return Timestamp{reals_[row]};
    return reals_[row];
  }

 private:
  template <class T>
  static std::size_t copy(nb::handle values, std::vector<T>& to) {
    const auto array = nb::cast<nb::ndarray<const T, nb::ndim<1>, nb::c_contig>>(values);
    to.assign(array.data(), array.data() + array.size());
    return to.size();
  }

  char type_ = 0;
  std::vector<std::int64_t> integers_;
  std::vector<double> reals_;
  std::string bytes_;
  std::vector<std::size_t> ends_;
};

// The rows of a `firth._frames.Arrays`.
class ArrayRecords final : public RecordSource {
 public:
  explicit ArrayRecords(const nb::object& arrays)
      : arrays_(share(arrays)),
        names_(to_vector<std::string>(arrays.attr("names"))),
        batches_(names_.size()) {}

  std::vector<std::string> columns() const override { return names_; }
  void select(std::span<const std::size_t> columns) override {
    selected_.assign(columns.begin(), columns.end());
  }

  bool next() override {
    if (++row_ < rows_) return true;
    first_ += rows_;
    with_gil([&] {
      for (const std::size_t column : selected_) {
        const nb::object batch = arrays_->attr("batch")(column, first_);
        const std::size_t rows =
            batches_[column].assign(nb::cast<std::string>(batch[0]), batch[1], batch[2]);
        if (column != selected_[0] && rows != rows_)
          throw nb::value_error("the columns differ in length");
        rows_ = rows;
      }
    });
    row_ = 0;
    return rows_ > 0;
  }

  Cell cell(std::size_t column) override { return batches_[column][row_]; }

 private:
  SharedObject arrays_;
  std::vector<std::string> names_;
  std::vector<std::size_t> selected_;
  std::vector<ColumnBatch> batches_;
  std::size_t first_ = 0;
  std::size_t rows_ = 0;
  std::size_t row_ = 0;
};

struct LentRecords {
  LentRecords(const nb::object& table, const std::string& content) {
    std::unique_ptr<RecordSource> source;
    if (nb::hasattr(table, "__arrow_c_stream__")) {
      const nb::object capsule = table.attr("__arrow_c_stream__")();
      lists = list_columns(stream_in(capsule));
      source = arrow_records(stream_in(capsule));
    } else {
      source = std::make_unique<ArrayRecords>(table);
    }
    names = source->columns();
    input.emplace(content, std::move(source));
  }

  std::vector<std::string> names;
  std::vector<bool> lists;
  std::optional<RecordInput> input;
};

}  // namespace

SharedObject share(nb::object object) {
  const auto drop = [](const nb::object* held) {
    with_gil([&] { delete held; });  // NOLINT(*-owning-memory)
  };
  return {new nb::object(std::move(object)), drop};
}

std::unique_ptr<RecordSource> to_arrow_records(nb::handle table) {
  const nb::object capsule = table.attr("__arrow_c_stream__")();
  return arrow_records(stream_in(capsule));
}

void bind_records(nb::module_& module) {
  nb::class_<LentRecords>(module, "LentRecords")
      .def(nb::init<const nb::object&, const std::string&>())
      .def_prop_ro("path",
                   [](const LentRecords& lent) { return lent.input.value().path().string(); })
      .def_prop_ro("names", [](const LentRecords& lent) { return to_list(lent.names); })
      .def_ro("lists", &LentRecords::lists)
      .def("close", [](LentRecords& lent) { lent.input.reset(); });
}

}  // namespace firth::python
