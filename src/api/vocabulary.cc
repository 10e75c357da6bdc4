#include "api/settings.h"
#include "base/stopwatch.h"
#include "corpus/corpus.h"
#include "corpus/text_scanner.h"
#include "firth/train.h"
#include "options/option_lists.h"
#include "vocab/vocabulary_file.h"

namespace firth {

Account write_vocabulary(const std::vector<Path>& inputs, const Path& output,
                         const TextOptions& options, std::optional<std::int64_t> threads,
                         const Monitor& monitor) {
  const Stopwatch stopwatch;
  TextOptions settled = options;
  check(options_of(settled));
  settle_input(inputs, settled, true);
  settle_text_options(settled, nullptr);
  for (const Path& input : files_read(inputs, settled)) check_distinct(output, input);
  check_writable(output);

  const WordFilter filter(settled, {}, monitor);
  const std::size_t workers = checked_threads(threads);
  Account account;
  if (settled.phrases) {  // Only these need the text kept.
    const Corpus corpus = read_corpus(inputs, settled, filter, Split::kBetweenTokens,
                                      {workers, default_scratch(output), monitor});
    write_vocabulary_file(corpus.vocabulary, output);
    account = corpus.account;
  } else {
    InputPart part = whole_input(inputs, settled);
    part.split = Split::kBetweenTokens;
    const Scan scan = scan_text(part, settled, workers, nullptr, monitor);
    report_warnings(scan, settled, monitor);
    const Selection selection = filter.select(scan.words);
    write_vocabulary_file(selection.vocabulary, output);
    account = scan.account;
    account.vocabulary = selection.vocabulary.size();
    account.dropped = selection.dropped;
  }
  account.seconds.read = account.seconds.total = stopwatch.seconds();
  return account;
}

}  // namespace firth
