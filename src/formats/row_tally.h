// What the readers of edges and events have in common: counting keys, rows and files, and reporting
// progress. On a cluster each rank has its own tally, of its own part of the input.
#pragma once

#include "base/stopwatch.h"
#include "formats/input_part.h"
#include "formats/scan.h"
#include "formats/table.h"

namespace firth {

class RowTally {
 public:
  explicit RowTally(const Monitor& monitor) : monitor_(monitor) {}

  // Opens each file in turn for `read`. A text file already gives text.
  void read_files(const InputPart& part, const std::string& encoding,
                  const std::function<void(OpenFile&)>& read);
  // `scan.words` gets the key. `role` is such as "item".
  Id add_key(std::string_view text, std::string_view role, const OpenFile& file);
  void end_row();

  const Monitor& monitor() const { return monitor_; }
  ReadLog log() { return {scan.warnings, scan.account}; }
  // Until this is called, warnings only gather in the scan.
  void report_warnings() const;

  Scan scan;

 private:
  const Monitor& monitor_;
  std::string encoding_;
  Stopwatch stopwatch_;
};

}  // namespace firth
