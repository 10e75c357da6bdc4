#include "corpus/corpus.h"

#include "base/stopwatch.h"
#include "corpus/joint_selection.h"
#include "corpus/scan.h"
#include "corpus/text_shares.h"

namespace firth {

Corpus read_corpus(std::span<const Path> inputs, const TextOptions& options,
                   const WordFilter& filter, Split split, const ReadingPlace& place) {
  const Stopwatch stopwatch;
  const Channel channel(place.group);
  const auto on_progress = [&](const Progress& progress) {
    channel.transport().check();
    return !place.monitor.on_progress || place.monitor.on_progress(progress);
  };
  File ids = File::scratch(place.scratch);
  Scan scan = scan_text(divide_input(inputs, options, split, channel), options, place.threads, &ids,
                        {.on_progress = on_progress});
  EncodedText text(std::move(ids));
  Spread spread = filter.needs_spread() ? count_spread(text, scan.words.size()) : Spread();
  Selection selection = select_jointly(scan, std::move(spread), filter, channel);
  warn_of_undecodable(scan, options, place.monitor);
  text.renumber(selection.new_ids);
  if (channel.size() > 1) text = deal_text(text, split, place.scratch, channel);

  scan.account.vocabulary = selection.vocabulary.size();
  scan.account.dropped = std::move(selection.dropped);
  scan.account.seconds.read = stopwatch.seconds();
  return {std::move(selection.vocabulary), std::move(selection.frequencies), std::move(text),
          std::move(scan.account), std::move(scan.sources)};
}

}  // namespace firth
