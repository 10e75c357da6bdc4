// A source of records whose text can be cut between two rows, so that threads can split the pieces
// side by side.
#pragma once

#include "firth/records.h"
#include "formats/open_file.h"

namespace firth {

class DelimitedSource : public RecordSource {
 public:
  // As `CsvReader::take_rows`. It must not be called while a row `has_more_records`.
  virtual InputPiece take_rows(std::size_t bytes) = 0;
  virtual bool has_more_records() const { return false; }

  // A source for such a piece, whose file must outlive it. Any thread may ask for one, unless it is
  // `in_turn`: all earlier pieces have then been absorbed, and the source checks its rows against
  // theirs.
  virtual std::unique_ptr<DelimitedSource> source_of(OpenFile& piece, bool in_turn) const = 0;
  // Takes over what such a source has found. False if it contradicts the earlier rows.
  virtual bool absorb(const DelimitedSource& /*piece*/) { return true; }
};

}  // namespace firth
