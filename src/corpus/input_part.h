// Which bytes of which files a rank reads.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "base/share.h"
#include "cluster/channel.h"
#include "firth/options.h"

namespace firth {

// Where a text may be split among ranks.
enum class Split : std::uint8_t { kBetweenTokens, kBetweenRecords };

struct InputPart {
  static constexpr std::uint64_t kToTheEnd = std::numeric_limits<std::uint64_t>::max();

  struct File {
    Path path;
    Share bytes = {0, kToTheEnd};  // Before unpacking. `ChunkReader` moves both ends to a border.
  };
  std::vector<File> files;
  bool whole_records = false;
  DocColumns columns;  // If any is named, the files are tables, and whole.
};

// In a name, "{rank}" stands for each number from 0 to the last rank's, or to the highest that has
// a file. This returns the plain names, and those of the numbered files that are here.
std::vector<Path> files_named(std::span<const Path> inputs);

InputPart whole_input(std::span<const Path> inputs);

// Ranks that share their files get even parts of the bytes, in order. The root alone reads a pipe,
// or the start of a text for --max-tokens.
InputPart divide_input(std::span<const Path> inputs, const TextOptions& options, Split split,
                       const Channel& channel);

}  // namespace firth
