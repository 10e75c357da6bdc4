// The texts of a CSV or TSV table as chunks with a line for each row, and the rows' ids.
#pragma once

#include "corpus/chunk_reader.h"
#include "corpus/vocabulary.h"
#include "io/table.h"

namespace firth {

inline bool is_table(const DocColumns& columns) {
  return !columns.text_column.empty() || !columns.id_column.empty();
}

// The id of each record of a text. It is empty if records go by their numbers.
struct RecordIds {
  KeyTable keys;
  std::vector<Id> of_record;
};

class TableChunks final : public ChunkSource {
 public:
  // `part` and `ids` must outlive it.
  TableChunks(const InputPart& part, RecordIds& ids);

  bool next(Chunk& chunk) override;
  std::vector<Source> finish() override;

 private:
  void close_file();

  std::span<const InputPart::File> files_;
  std::vector<Column> columns_;
  RecordIds& ids_;
  std::size_t file_ = 0;
  std::optional<Table> table_;
  std::vector<Source> sources_;
};

// Warns of an input that is named like a table, though no column is.
void warn_of_unread_table(std::span<const Path> inputs, const DocColumns& columns,
                          const Monitor& monitor);

}  // namespace firth
