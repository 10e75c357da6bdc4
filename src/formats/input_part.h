// Which bytes of which files a rank reads.
#pragma once

#include "cluster/communicator.h"
#include "formats/columns.h"
#include "formats/input_files.h"

namespace firth {

// Where a text may be split among ranks. Records that stay whole also keep their ids.
enum class Split : std::uint8_t { kBetweenTokens, kBetweenRecords };

// How a classifier reads its texts.
struct RecordRules {
  enum class Labels : std::uint8_t {
    kLeave,  // Tokens such as `__label__sport` stay in the text.
    kErase,
    kTake,  // Records have `Chunk::labels`, and those without any are dropped.
  };
  Labels labels = Labels::kLeave;
  bool raw = false;
  // Those that the model was trained on, as `Column::preferred`.
  std::string text_column;
  std::string label_column;
};

struct InputPart {
  std::vector<InputFile> files;
  Split split = Split::kBetweenTokens;
  InputWarnings warnings;
  std::optional<RecordRules> rules;  // With them, a chunk ends where a record does.
  std::vector<Column> columns;       // To read beside a text and its id, for `Chunk::cells`.
};

// In a name, "{rank}" stands for each number from 0 to the last rank's, or to the highest that has
// a file. This returns the plain names, and those of the numbered files that are here, with a
// folder's files in its place.
std::vector<Path> files_named(std::span<const Path> inputs);

// The inputs, and the files that the options name: none of them may be written over.
std::vector<Path> files_read(std::vector<Path> inputs, const TextOptions& options);

InputPart whole_input(std::span<const Path> inputs, const InputOptions& options = {});

// Ranks that all see the files get even parts of the bytes, in order. Plain text is divided
// anywhere, Parquet by row groups, and CSV between rows if `has_only_whole_lines`; any other file
// goes whole to one rank. The root alone reads a pipe, a table in memory, and any text for
// --max-tokens, --phrases or --stemmer.
InputPart divide_input(std::span<const Path> inputs, const TextOptions& options, Split split,
                       const Communicator& comm);

// The same for edges or events, where every file is a table whatever its name.
InputPart divide_tables(std::span<const Path> inputs, const std::string& encoding,
                        const Communicator& comm);

}  // namespace firth
