// The texts of a table, and the ids of its rows.
#pragma once

#include "corpus/chunk.h"
#include "corpus/oddities.h"
#include "firth/options.h"
#include "io/table.h"

namespace firth {

// The text, and then the id if there is one.
std::vector<Column> doc_columns(const InputOptions& options);

class TableChunks final : public FileChunks {
 public:
  TableChunks(Input& input, const InputOptions& options, Oddities& oddities);

  bool fill(Chunk& chunk) override;

 private:
  Input& input_;
  bool has_ids_;
  Table table_;
  Oddities& oddities_;
};

}  // namespace firth
