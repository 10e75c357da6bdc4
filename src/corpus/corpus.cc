#include "corpus/corpus.h"

#include "base/stopwatch.h"
#include "corpus/scan.h"

namespace firth {

Corpus read_corpus(std::span<const Path> inputs, const TextOptions& options,
                   const WordFilter& filter, std::size_t threads, const Path& scratch,
                   const Monitor& monitor) {
  const Stopwatch stopwatch;
  File ids = File::scratch(scratch);
  Scan scan = scan_text(inputs, options, threads, &ids, monitor);
  EncodedText text(std::move(ids));
  Selection selection = filter.select(scan.words, &text);
  text.renumber(selection.new_ids);

  scan.account.vocabulary = selection.vocabulary.size();
  scan.account.dropped = std::move(selection.dropped);
  scan.account.seconds.read = stopwatch.seconds();
  return {std::move(selection.vocabulary), std::move(selection.frequencies), std::move(text),
          std::move(scan.account), std::move(scan.sources)};
}

}  // namespace firth
