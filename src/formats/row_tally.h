// What the readers of edges and events share: counting rows and files, and reporting progress.
#pragma once

#include "base/fail.h"
#include "base/stopwatch.h"
#include "formats/chunk.h"
#include "formats/input_part.h"
#include "formats/scan.h"
#include "io/input.h"
#include "text/word_breaker.h"

namespace firth {

// The cell as a key. `what` is its role, such as "item".
inline std::string checked_key(std::string_view cell, std::string_view what, const Input& input) {
  if (cell.empty()) fail<DataError>("{}: the {} is missing", input.place(), what);
  if (cell.size() > kMaxTokenBytes) {
    fail<DataError>("{}: the {} {} is longer than the limit of {} bytes", input.place(), what,
                    excerpt(cell), kMaxTokenBytes);
  }
  return composed(cell);
}

class RowTally {
 public:
  explicit RowTally(const Monitor& monitor) : monitor_(monitor) {}

  // `scan.words` gets the key.
  Id add_key(std::string_view cell, std::string_view what, const Input& input) {
    ++scan.account.tokens;
    if (!is_ascii(cell) && !is_utf8(cell) && scan.account.undecodable++ == 0)
      scan.first_undecodable = input.place();
    return scan.words.add(checked_key(cell, what, input), 1);
  }

  void end_row() {
    if (++scan.account.records % (1 << 18) != 0 || !monitor_.on_progress) return;
    const double rate = static_cast<double>(scan.account.tokens) / stopwatch_.seconds();
    if (!monitor_.on_progress({.tokens_per_second = rate}))
      fail<Interrupted>("stopped while reading; nothing was written");
  }

  // Calls `read` with each of the files as text.
  void read_files(std::span<const Path> inputs, const std::string& encoding,
                  const std::function<void(const Path&, Input&)>& read) {
    const InputPart part = whole_input(inputs);
    for (const InputFile& file : part.files) {
      Input input(file.path);
      input.begin_text(encoding);
      if (!file.in_folder || !input.peek(1).empty()) read(file.path, input);
      scan.account.bytes += input.position();
      add_stamp(scan.sources, file.path, input);
    }
    scan.warnings = part.warnings;
    TextOptions options{.tokenizer = Tokenizer::kWhitespace};
    options.encoding = encoding;
    report_warnings(scan, options, monitor_);
  }

  Scan scan;

 private:
  const Monitor& monitor_;
  Stopwatch stopwatch_;
};

}  // namespace firth
