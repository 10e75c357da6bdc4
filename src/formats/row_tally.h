// What the readers of edges and events have in common: counting keys, rows and files, and reporting
// progress. On a cluster each rank has its own tally, of its own part of the input.
#pragma once

#include "base/shared_keys.h"
#include "base/stopwatch.h"
#include "formats/input_part.h"
#include "formats/scan.h"
#include "formats/table.h"

namespace firth {

class RowTally {
 public:
  // Threads take delimited text in pieces of `piece_bytes`.
  explicit RowTally(const Monitor& monitor, std::size_t threads = 1,
                    std::size_t piece_bytes = 1 << 17)
      : monitor_(monitor), threads_(threads), piece_bytes_(piece_bytes) {}

  // Opens each file in turn for `read`. A text file already gives text.
  void read_files(const InputPart& part, const std::string& encoding,
                  const std::function<void(OpenFile&)>& read);

  // Adds the result of a piece to that of the pieces before it, given the ids that the piece's keys
  // have in the whole tally. If the piece contradicts those, it returns false.
  using AddPiece = std::function<bool(std::span<const Id> keys)>;
  // Reads all rows of a piece, with a tally of its own. If it is `in_turn`, all earlier pieces have
  // been added, and it must throw for a row that contradicts them. Otherwise it must touch nothing
  // that adding changes.
  using ReadPiece = std::function<AddPiece(Table& piece, RowTally& tally, bool in_turn)>;
  // Reads the table in pieces, on all threads if it is delimited text. A piece that fails, or that
  // contradicts the earlier ones, is read again in its turn. So the result, the tally and the first
  // error are the same on any number of threads.
  void read_pieces(Table& table, const ReadPiece& read);

  // `scan.words` gets the key. `role` is such as "item".
  Id add_key(std::string_view text, std::string_view role, const OpenFile& file);
  void end_row();

  const Monitor& monitor() const { return monitor_; }
  ReadLog log() { return {scan.warnings, scan.account}; }
  // Until this is called, warnings only gather in the scan.
  void report_warnings() const;

  Scan scan;

 private:
  class Piece;
  void read_side_by_side(Table& table, const ReadPiece& read, SharedKeys& keys);
  bool add(const RowTally& piece, const AddPiece& add_rows, SharedKeys& keys, std::span<Id> ids);
  void report_progress(std::uint64_t tokens) const;

  const Monitor& monitor_;
  std::size_t threads_;
  std::size_t piece_bytes_;
  std::string encoding_;
  Stopwatch stopwatch_;
};

}  // namespace firth
