#include "base/stopwatch.h"
#include "corpus/corpus.h"
#include "corpus/text_scanner.h"
#include "firth/train.h"
#include "kinds/text_options.h"
#include "options/option_lists.h"
#include "vocab/vocabulary_file.h"

namespace firth {

Account write_vocabulary(const std::vector<Path>& inputs, const Path& output,
                         const TextOptions& options, std::optional<std::int64_t> threads,
                         const Monitor& monitor) {
  const Stopwatch stopwatch;
  TextOptions resolved = options;
  check(text_options(resolved));
  resolve_input_format(inputs, resolved, true);
  resolve_text_defaults(resolved, nullptr);
  for (const Path& input : files_read(inputs, resolved)) check_distinct(output, input);
  check_writable(output);

  WordFilter filter(resolved, {}, monitor);
  filter.keeps_phrase_parts = true;
  const std::size_t workers = checked_threads(threads);
  Account account;
  if (needs_whole_text(resolved)) {
    const Corpus corpus = read_corpus(inputs, resolved, filter, Split::kBetweenTokens,
                                      {workers, default_scratch(output), monitor});
    write_vocabulary_file(corpus.vocabulary, output);
    account = corpus.account;
  } else {
    InputPart part = whole_input(inputs, resolved);
    part.split = Split::kBetweenTokens;
    const Scan scan =
        scan_text(part, resolved, workers, nullptr, monitor, filter, default_scratch(output));
    report_warnings(scan, resolved, monitor);
    const Selection selection = filter.select(scan.words);
    write_vocabulary_file(selection.vocabulary, output);
    account = scan.account;
    account.vocabulary = selection.vocabulary.size();
    for (const auto& [reason, tokens] : selection.dropped) account.dropped[reason] += tokens;
  }
  account.seconds.read = account.seconds.total = stopwatch.seconds();
  return account;
}

}  // namespace firth
