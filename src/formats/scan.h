// What one pass over the input has found, whatever its format.
#pragma once

#include "base/vocabulary.h"
#include "firth/account.h"
#include "formats/column_values.h"
#include "formats/input_stamp.h"
#include "formats/input_warnings.h"
#include "formats/record_ids.h"

namespace firth {

struct Scan {
  Vocabulary words;  // All of them, in order of first appearance.
  RecordIds record_ids;
  RecordIds record_labels;  // As in `Chunk::labels`. They stay on the rank that read them.
  Account account;
  std::vector<InputStamp> sources;
  std::string first_undecodable;  // Its place.
  InputWarnings warnings;
  std::vector<ColumnValues> columns;  // As `InputPart::columns` lists them.
};

inline void report_warnings(const Scan& scan, const TextOptions& options, const Monitor& monitor) {
  scan.warnings.report(monitor);
  if (scan.account.undecodable == 0) return;
  warn(monitor, "text that is not {} in {}, the first at {}; such bytes {}; see --encoding",
       options.encoding.empty() ? "UTF-8" : printable(options.encoding),
       plural(scan.account.undecodable, "place"), printable(scan.first_undecodable),
       options.tokenizer == Tokenizer::kWhitespace ? "were kept" : "were left out");
}

}  // namespace firth
