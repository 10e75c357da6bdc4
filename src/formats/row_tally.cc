#include "formats/row_tally.h"

#include "text/word_breaker.h"

namespace firth {

void RowTally::read_files(const InputPart& part, const std::string& encoding,
                          const std::function<void(OpenFile&)>& read) {
  encoding_ = encoding;
  scan.warnings = part.warnings;
  for (const InputFile& each : part.files) {
    OpenFile file(each);
    Input* const input = file.text();
    if (input != nullptr) input->begin_text(encoding);
    if (input == nullptr || !each.in_folder || !input->peek(1).empty()) read(file);
    scan.account.bytes += file.position() - file.first_position();
    file.add_stamp_to(scan.sources);
  }
}

Id RowTally::add_key(std::string_view text, std::string_view role, const OpenFile& file) {
  ++scan.account.tokens;
  if (!is_ascii(text) && !is_utf8(text) && scan.account.undecodable++ == 0)
    scan.first_undecodable = file.place();
  return scan.words.add(checked_key(text, role, file), 1);
}

void RowTally::end_row() {
  if (++scan.account.records % (1 << 18) != 0 || !monitor_.on_progress) return;
  const double rate = static_cast<double>(scan.account.tokens) / stopwatch_.seconds();
  if (!monitor_.on_progress({.tokens_per_second = rate}))
    fail<Interrupted>("stopped while reading; nothing was written");
}

void RowTally::report_warnings() const {
  TextOptions options{.tokenizer = Tokenizer::kWhitespace};
  options.encoding = encoding_;
  firth::report_warnings(scan, options, monitor_);
}

}  // namespace firth
