// The texts of a table, and the ids of its rows.
#pragma once

#include "corpus/chunk.h"
#include "corpus/oddities.h"
#include "firth/options.h"
#include "io/table.h"

namespace firth {

// The text, and then the id and the group if they are asked for.
std::vector<Column> doc_columns(const InputOptions& options, const std::string& by);

class TableChunks final : public FileChunks {
 public:
  TableChunks(Input& input, const InputOptions& options, const std::string& by, Oddities& oddities);

  bool fill(Chunk& chunk) override;

 private:
  Input& input_;
  bool has_ids_;
  bool has_groups_;
  Table table_;
  Oddities& oddities_;
};

}  // namespace firth
