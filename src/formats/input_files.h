// From the names that a user gave to the files behind them, and the format of each.
#pragma once

#include <limits>
#include <span>
#include <vector>

#include "base/range.h"
#include "firth/options.h"
#include "formats/input_warnings.h"

namespace firth {

// Parquet and tables in memory have typed columns, and need no format.
enum class Storage : std::uint8_t { kText, kParquet, kMemory };

struct InputFile {
  static constexpr std::uint64_t kToTheEnd = std::numeric_limits<std::uint64_t>::max();

  Path path;
  InputFormat format = InputFormat::kLines;
  bool in_folder = false;
  Storage storage = Storage::kText;
  Range bytes = {0, kToTheEnd};  // Before decompression. Readers round both ends up to a record.
  // The input's folder that it is in or below. But one of several inputs that has files of its own
  // is itself that folder.
  std::string top_folder;
};

// What a name such as "news.csv.gz" says.
std::optional<InputFormat> format_by_name(const Path& path);

// A folder stands for all the files below it, in the order of their paths' bytes.
std::vector<InputFile> list_files(std::span<const Path> inputs, const InputOptions& options,
                                  InputWarnings& warnings);

}  // namespace firth
