// A build without Arrow.
#include "base/fail.h"
#include "base/parquet_library.h"

namespace firth {
namespace {

constexpr std::string_view kArrowRemedy =
    "this Firth was built without Arrow. Build it with `make parquet`, install it with "
    "`pip install '.[parquet]'`, or use CSV";

}  // namespace

std::unique_ptr<ParquetReader> open_parquet(const Path& path) {
  fail<DataError>("{} is a Parquet file, and {}", path.string(), kArrowRemedy);
}

std::unique_ptr<ParquetWriter> create_parquet(const std::string& name,
                                              std::span<const ColumnBuffer> /*columns*/,
                                              Sink /*sink*/) {  // NOLINT(*-value-param)
  fail<OptionError>("cannot write {} as Parquet: {}", name, kArrowRemedy);
}

std::unique_ptr<ParquetFilter> filter_parquet(const std::string& name,
                                              Sink /*sink*/) {  // NOLINT(*-value-param)
  fail<OptionError>("cannot write {} as Parquet: {}", name, kArrowRemedy);
}

}  // namespace firth
