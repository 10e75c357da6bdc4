#include "corpus/corpus.h"

#include "base/account_json.h"
#include "base/json.h"
#include "base/stopwatch.h"
#include "corpus/joint_selection.h"
#include "corpus/scan.h"
#include "corpus/text_shares.h"

namespace firth {

Corpus read_corpus(std::span<const Path> inputs, const TextOptions& options,
                   const WordFilter& filter, Split split, const ReadingPlace& place) {
  RecordIds none;
  return read_part(divide_input(inputs, options, split, Channel(place.group)), options, filter,
                   split, place, none);
}

Corpus read_part(const InputPart& part, const TextOptions& options, const WordFilter& filter,
                 Split split, const ReadingPlace& place, RecordIds& ids) {
  const Stopwatch stopwatch;
  const Channel channel(place.group);
  const auto on_progress = [&](const Progress& progress) {
    channel.transport().check();
    return !place.monitor.on_progress || place.monitor.on_progress(progress);
  };
  File file = File::scratch(place.scratch);
  Scan scan = scan_text(part, options, place.threads, &file, {.on_progress = on_progress});
  ids = std::move(scan.record_ids);
  EncodedText text(std::move(file));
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

Corpus read_on_root(const ReadingPlace& place, const std::function<void(Corpus&)>& fill) {
  const Stopwatch stopwatch;
  const Channel channel(place.group);
  Corpus corpus{.text = EncodedText(File::scratch(place.scratch))};
  if (channel.is_root()) fill(corpus);
  if (channel.size() > 1) {
    share_from_root(corpus.vocabulary, channel);
    share_from_root(corpus.frequencies, channel);
    share_from_root(corpus.graph.offsets, channel);
    share_from_root(corpus.graph.targets, channel);
    share_from_root(corpus.graph.weights, channel);
    Json::parse(channel.broadcast(json_text(corpus.account))).get_to(corpus.account);
    corpus.text = deal_text(corpus.text, Split::kBetweenTokens, place.scratch, channel);
  }
  corpus.account.seconds.read = stopwatch.seconds();
  return corpus;
}

}  // namespace firth
