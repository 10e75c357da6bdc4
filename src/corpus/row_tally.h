// What the readers of edges and events share: counting rows and files, and reporting progress.
#pragma once

#include "base/fail.h"
#include "base/stopwatch.h"
#include "corpus/chunk_encoder.h"
#include "corpus/scan.h"
#include "io/cells.h"

namespace firth {

// The cell as a key. `what` is its role, such as "item".
inline std::string_view checked_key(std::string_view cell, std::string_view what,
                                    const CellReader& reader) {
  if (cell.empty()) fail<DataError>("{}: the {} is missing", reader.place(), what);
  if (cell.size() > kMaxTokenBytes) {
    fail<DataError>("{}: the {} {} is longer than the limit of {} bytes", reader.place(), what,
                    excerpt(cell), kMaxTokenBytes);
  }
  return cell;
}

class RowTally {
 public:
  explicit RowTally(const Monitor& monitor) : monitor_(monitor) {}

  // `scan.words` gets the key.
  Id add_key(std::string_view cell, std::string_view what, const CellReader& reader) {
    ++scan.account.tokens;
    if (!is_ascii(cell) && !is_utf8(cell) && scan.account.undecodable++ == 0)
      scan.first_undecodable = reader.place();
    return scan.words.add(checked_key(cell, what, reader), 1);
  }

  void end_row() {
    if (++scan.account.records % (1 << 18) != 0 || !monitor_.on_progress) return;
    const double rate = static_cast<double>(scan.account.tokens) / stopwatch_.seconds();
    if (!monitor_.on_progress({.tokens_per_second = rate}))
      fail<Interrupted>("stopped while reading; nothing was written");
  }

  void end_file(const Path& path, const CellReader& reader) {
    scan.account.bytes += reader.input().position();
    if (auto source = describe_source(path, reader.input())) scan.sources.push_back(*source);
  }

  Scan scan;

 private:
  const Monitor& monitor_;
  Stopwatch stopwatch_;
};

}  // namespace firth
