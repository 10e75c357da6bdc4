// An Arrow stream as a source of records. Cells are read where they lie, one batch at a time.
#include <cstring>
#include <utility>

#include "base/fail.h"
#include "formats/arrow_column.h"
#include "formats/list_source.h"

namespace firth {
namespace {

template <class Struct>
struct ArrowOwner {
  ArrowOwner() = default;
  ArrowOwner(const ArrowOwner&) = delete;
  ArrowOwner& operator=(const ArrowOwner&) = delete;
  ~ArrowOwner() { reset(); }

  void reset() {
    if (value.release != nullptr) value.release(&value);
    value = {};
  }

  Struct value{};
};

class ArrowRecords final : public ListSource {
 public:
  explicit ArrowRecords(ArrowArrayStream* stream) {
    if (stream->release == nullptr) fail<OptionError>("the Arrow stream was read before");
    stream_.value = *stream;
    stream->release = nullptr;
    check(stream_.value.get_schema(&stream_.value, &schema_.value));
    is_table_ = std::string_view(schema_.value.format) == "+s";
    decoders_.resize(is_table_ ? schema_.value.n_children : 1);
  }

  std::vector<std::string> columns() const override {
    std::vector<std::string> names(decoders_.size());
    for (std::size_t i = 0; i < names.size(); ++i) names[i] = name_of(i);
    return names;
  }

  void put_items_on_lines() override { items_on_lines_ = true; }

  bool next() override {
    for (++row_; row_ >= batch_.value.length; row_ = 0) {
      batch_.reset();
      check(stream_.value.get_next(&stream_.value, &batch_.value));
      if (batch_.value.release == nullptr) {
        batch_.value = {};
        return false;
      }
    }
    return true;
  }

  // A column that is never asked for may be of any type.
  Cell cell(std::size_t column) override {
    std::optional<ArrowColumn>& decoder = decoders_[column];
    if (!decoder) decoder.emplace(schema_of(column), name_of(column), items_on_lines_);
    const ArrowArray& batch = batch_.value;
    return is_table_ ? decoder->at(*batch.children[column], batch.offset + row_)
                     : decoder->at(batch, row_);
  }

 private:
  const ArrowSchema& schema_of(std::size_t column) const {
    return is_table_ ? *schema_.value.children[column] : schema_.value;
  }
  std::string name_of(std::size_t column) const {
    return schema_of(column).name == nullptr ? "" : schema_of(column).name;
  }

  void check(int status) {
    if (status == 0) return;
    const char* const message = stream_.value.get_last_error(&stream_.value);
    fail<DataError>("Arrow cannot read on: {}",
                    printable(message == nullptr ? std::strerror(status) : message));
  }

  ArrowOwner<ArrowArrayStream> stream_;
  ArrowOwner<ArrowSchema> schema_;
  ArrowOwner<ArrowArray> batch_;
  bool is_table_ = true;  // Or else the stream is one column.
  std::vector<std::optional<ArrowColumn>> decoders_;
  bool items_on_lines_ = false;
  std::int64_t row_ = 0;
};

}  // namespace

std::unique_ptr<RecordSource> arrow_records(ArrowArrayStream* stream) {
  return std::make_unique<ArrowRecords>(stream);
}

}  // namespace firth
