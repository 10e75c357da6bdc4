#include "corpus/corpus.h"

#include "base/account_json.h"
#include "base/json.h"
#include "base/stopwatch.h"
#include "corpus/collocations.h"
#include "corpus/joint_selection.h"
#include "corpus/scan.h"
#include "corpus/text_shares.h"

namespace firth {

namespace {

constexpr std::size_t kPhraseRounds = 2;

Phrases join_phrases(Scan& scan, EncodedText& text, const WordFilter& filter) {
  Phrases phrases = filter.inherited_phrases;
  const std::size_t rounds = phrases.empty() ? kPhraseRounds : phrases.size();
  for (std::size_t round = 0; round < rounds; ++round) {
    if (round == phrases.size()) phrases.push_back(find_collocations(text, scan.words, filter));
    scan.account.phrases += phrases[round].size();
    scan.account.joined += join_pairs(phrases[round], text, scan.words);
  }
  return phrases;
}

}  // namespace

std::vector<std::vector<SampleToken>> sample_text(const EncodedText& text, const KeyTable& keys,
                                                  std::span<const Id> new_ids) {
  constexpr std::size_t kSampleTokens = 30;
  std::vector<Id> ids;
  text.read(0, std::min<std::uint64_t>(text.size(), 1 << 16), ids);
  std::vector<std::vector<SampleToken>> sample;
  for (auto at = ids.begin(); at < ids.end() && sample.size() < kSampleRecords;) {
    auto& record = sample.emplace_back();
    for (; at != ids.end() && *at != kEndOfRecord; ++at) {
      if (record.size() < kSampleTokens)
        record.push_back({std::string(keys[*at]), new_ids.empty() || new_ids[*at] != kDropped});
    }
    if (at != ids.end()) ++at;
  }
  return sample;
}

Corpus read_corpus(std::span<const Path> inputs, const TextOptions& options,
                   const WordFilter& filter, Split split, const ReadingPlace& place,
                   RecordIds* ids) {
  const Stopwatch stopwatch;
  const Channel channel(place.group);
  const auto on_progress = [&](const Progress& progress) {
    channel.transport().check();
    return !place.monitor.on_progress || place.monitor.on_progress(progress);
  };
  File file = File::scratch(place.scratch);
  Scan scan = scan_text(divide_input(inputs, options, split, channel), options, place.threads,
                        &file, {.on_progress = on_progress});
  EncodedText text(std::move(file));
  const Phrases phrases = options.phrases ? join_phrases(scan, text, filter) : Phrases();
  Spread spread = filter.needs_spread() ? count_spread(text, scan.words.size()) : Spread();
  // A wrong encoding or format is the likeliest reason why no word is left, so this comes first.
  if (channel.size() == 1) warn_of_oddities(scan, options, place.monitor);
  Selection selection = select_jointly(scan, std::move(spread), filter, channel);
  if (channel.size() > 1) warn_of_oddities(scan, options, place.monitor);
  if (ids != nullptr) *ids = std::move(scan.record_ids);
  auto sample = channel.is_root() ? sample_text(text, scan.words.keys, selection.new_ids)
                                  : decltype(Corpus::sample)();
  scan.words = {};
  text.renumber(selection.new_ids);
  if (channel.size() > 1) text = deal_text(text, split, place.scratch, channel);

  scan.account.vocabulary = selection.vocabulary.size();
  scan.account.dropped = std::move(selection.dropped);
  scan.account.seconds.read = stopwatch.seconds();
  return {std::move(selection.vocabulary),
          std::move(selection.frequencies),
          std::move(text),
          std::move(scan.account),
          std::move(scan.sources),
          phrases_to_text(phrases),
          std::move(sample)};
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
