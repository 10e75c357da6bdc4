// The texts of a table, and the ids of its rows.
#pragma once

#include "firth/options.h"
#include "formats/chunk.h"
#include "formats/input_warnings.h"
#include "formats/table.h"

namespace firth {

// The text, and then the id if it is asked for, and the `further` ones.
std::vector<Column> doc_columns(const InputOptions& options, std::span<const Column> further);

// Adds the text of the table's current row to the chunk, and its id. Returns that text.
std::span<char> add_row(Table& table, bool has_id, Chunk& chunk, InputWarnings& warnings);

class TableChunks final : public FileChunks {
 public:
  TableChunks(OpenFile& file, const InputOptions& options, std::span<const Column> further,
              ReadLog log);

  bool fill(Chunk& chunk) override;

 private:
  bool has_ids_;
  std::size_t further_columns_;
  Table table_;
  InputWarnings& warnings_;
};

}  // namespace firth
