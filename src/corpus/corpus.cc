#include "corpus/corpus.h"

#include "base/stopwatch.h"
#include "corpus/joint_selection.h"
#include "corpus/text_partition.h"
#include "corpus/text_scanner.h"
#include "formats/labels.h"
#include "platform/heap.h"
#include "vocab/collocations.h"

namespace firth {
namespace {

// Spells the words of each stem as their commonest. Returns the stop words, which are left as they
// are, one a line.
std::string merge_stems(Scan& scan, EncodedText& text, const std::string& language,
                        const WordFilter& filter, std::size_t threads) {
  Stems stems = filter.stems(language);
  stems.add_commonest(scan.words);
  text.renumber(stems.merge(scan.words), threads);
  std::string stop_words;
  for (Id id = 0; id < filter.stop_words().size(); ++id)
    stop_words.append(filter.stop_words()[id]) += '\n';
  return stop_words;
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
        record.push_back(
            {std::string(unmarked(keys[*at])), new_ids.empty() || new_ids[*at] != kDropped});
    }
    if (at != ids.end()) ++at;
  }
  return sample;
}

Corpus read_corpus(std::span<const Path> inputs, const TextOptions& options,
                   const WordFilter& filter, Split split, const ReadContext& place, RecordIds* ids,
                   RecordIds* labels, RecordColumns* columns) {
  const Stopwatch stopwatch;
  const Communicator comm(place.group);
  const auto on_progress = [&](const Progress& progress) {
    comm.transport().check();
    return !place.monitor.on_progress || place.monitor.on_progress(progress);
  };
  File file = File::scratch(place.scratch);
  InputPart part = divide_input(inputs, options, split, comm);
  if (labels != nullptr) part.rules = {RecordRules::Labels::kTake};
  if (columns != nullptr) part.columns = columns->wanted;
  const Monitor monitor = {.on_progress = on_progress};
  Scan scan = comm.size() == 1
                  ? scan_text(part, options, place.threads, &file, monitor, filter, place.scratch)
                  : scan_text(part, options, place.threads, &file, monitor);
  EncodedText text(std::move(file));
  Spread spread{.cleaning = choose_cleaning(options, scan.words, comm)};
  if (cleans(options) && !spread.cleaning.encoded)
    text.renumber(remove_marks(scan.words), place.threads);
  std::string unstemmed = options.stemmer.empty()
                              ? ""
                              : merge_stems(scan, text, options.stemmer, filter, place.threads);
  const Phrases phrases =
      options.phrases ? join_phrases(scan, text, options, filter, spread.cleaning, place.threads)
                      : Phrases();
  if (filter.needs_spread()) spread.count_records(text, scan.words.size());
  // A wrong encoding or format is the likeliest reason why no word is left, so this comes first.
  merge_scans(scan, comm);
  report_warnings(scan, options, place.monitor);
  if (labels != nullptr && scan.account.records == 0) fail_without_labels();
  if (labels != nullptr) *labels = std::move(scan.record_labels);
  Selection selection = select_by_hash(scan.words, std::move(spread), filter, comm);
  if (ids != nullptr) *ids = std::move(scan.record_ids);
  if (columns != nullptr) columns->values = std::move(scan.columns);
  auto sample = comm.is_root() ? sample_text(text, scan.words.keys, selection.new_ids)
                               : decltype(Corpus::sample)();
  scan.words = {};
  text.renumber(selection.new_ids, place.threads);
  if (comm.size() > 1 && labels == nullptr) text = scatter_text(text, split, place.scratch, comm);
  trim_heap();

  scan.account.vocabulary = selection.vocabulary.size();
  for (const auto& [reason, tokens] : selection.dropped) scan.account.dropped[reason] += tokens;
  scan.account.seconds.read = stopwatch.seconds();
  const std::uint64_t records = scan.account.records;
  Corpus corpus{std::move(selection.vocabulary),
                std::move(selection.frequencies),
                std::move(text),
                std::move(scan.account),
                std::move(scan.sources),
                phrases_to_text(phrases),
                std::move(sample),
                records};
  corpus.unstemmed = std::move(unstemmed);
  return corpus;
}

}  // namespace firth
