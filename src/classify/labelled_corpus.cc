#include "classify/labelled_corpus.h"

#include <algorithm>
#include <numeric>

#include "base/stopwatch.h"
#include "corpus/hashed_counts.h"
#include "corpus/record_shuffle.h"
#include "corpus/text_partition.h"
#include "formats/labels.h"
#include "io/output.h"
#include "text/word_breaker.h"

namespace firth {
namespace {

constexpr std::uint64_t kMostHeldOutTexts = 20'000;

Vocabulary commonest_first(const Vocabulary& labels) {
  std::vector<Id> order(labels.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](Id id) { return std::pair(~labels.counts[id], labels.keys[id]); });
  Vocabulary sorted;
  for (const Id id : order) sorted.add(labels.keys[id], labels.counts[id]);
  return sorted;
}

// Such a label keeps its rows, but nothing teaches the model to tell it from the new ones.
void warn_of_missing_labels(const Vocabulary& inherited, const Vocabulary& found,
                            const Monitor& monitor) {
  std::vector<std::string_view> missing;
  for (Id id = 0; id < inherited.size(); ++id) {
    if (!found.keys.find(inherited.keys[id])) missing.push_back(inherited.keys[id]);
  }
  if (missing.empty()) return;
  warn(monitor,
       "no text has {} of the labels of --init, such as {}, so new labels may be confused with "
       "them; add some of their old texts",
       missing.size(), excerpt(missing[0]));
}

void warn_of_similar_labels(const Vocabulary& labels, const Monitor& monitor) {
  KeyTable folded;
  for (Id id = 0; id < labels.size(); ++id) {
    std::string name = fold(labels.keys[id]);
    name.erase(name.find_last_not_of(".,;:") + 1);
    if (const Id first = folded.add(name); first != id) {
      warn(monitor, "labels such as {} and {} are spelled almost alike, and count as two",
           excerpt(labels.keys[first]), excerpt(labels.keys[id]));
      return;
    }
  }
}

Vocabulary count_labels(const RecordIds& of_records, const Vocabulary& inherited,
                        const Communicator& comm, const Monitor& monitor) {
  Vocabulary labels;
  for (std::uint64_t record = 0; record < of_records.end(); ++record)
    for_each_label(of_records[record].value(),
                   [&](std::string_view label) { labels.add(label, 1); });
  const auto describe = [&] {
    Writer message;
    message.list(labels.counts);
    for (Id id = 0; id < labels.size(); ++id) message.list(labels.keys[id]);
    return message.take();
  };
  comm.gather(describe, [&](Reader message) {
    for (const std::uint64_t count : message.list<std::uint64_t>())
      labels.add(message.text(), count);
  });
  warn_of_missing_labels(inherited, labels, monitor);
  for (Id id = 0; id < inherited.size(); ++id) labels.add(inherited.keys[id], inherited.counts[id]);
  labels = comm.is_root() ? commonest_first(labels) : Vocabulary();
  warn_of_similar_labels(labels, monitor);
  if (comm.size() > 1) broadcast_from_root(labels, comm);
  if (labels.size() < 2)
    fail<DataError>("every text has the label {}, and a classifier needs two or more",
                    excerpt(labels.keys[0]));
  return labels;
}

struct RecordCounts {
  std::uint64_t with_several_labels = 0;
  std::uint64_t empty = 0;
  std::uint64_t dropped_tokens = 0;

  RecordCounts& operator+=(const RecordCounts& other) {
    with_several_labels += other.with_several_labels;
    empty += other.empty;
    dropped_tokens += other.dropped_tokens;
    return *this;
  }
};

// Puts each record's labels before its words.
RecordCounts add_records(const Corpus& corpus, const RecordIds& labels, RecordShuffle& shuffle) {
  RecordCounts counts;
  std::vector<Id> words;
  std::vector<Id> record;
  std::uint64_t number = 0;
  const auto end_record = [&] {
    record.clear();
    for_each_label(labels[number++].value(), [&](std::string_view label) {
      record.push_back(corpus.vocabulary.size() + corpus.labels.keys.find(label).value());
    });
    std::ranges::sort(record);
    record.erase(std::ranges::unique(record).begin(), record.end());
    if (record.size() > kMostLabelsOfText)
      fail<DataError>("a text has {} labels, and the limit is {}", record.size(),
                      kMostLabelsOfText);
    counts.with_several_labels += record.size() > 1 ? 1 : 0;
    counts.empty += words.empty() ? 1 : 0;
    record.insert(record.end(), words.begin(), words.end());
    record.push_back(kEndOfRecord);
    shuffle.add(record);
    words.clear();
  };
  corpus.text.for_each_piece([&](std::span<Id> ids) {
    for (auto start = ids.begin();; ++start) {
      const auto end = std::find(start, ids.end(), kEndOfRecord);
      const auto taken = std::min<std::ptrdiff_t>(end - start, kMostTextTokens - words.size());
      words.insert(words.end(), start, start + taken);
      counts.dropped_tokens += end - start - taken;
      if (end == ids.end()) break;
      end_record();
      start = end;
    }
  });
  return counts;
}

// The first `held_out` records that fall to this rank go to the root's `Corpus::held_out`.
void take_shuffled(RecordShuffle& shuffle, std::uint64_t held_out, Corpus& corpus,
                   const Path& scratch, const Communicator& comm) {
  Output shuffled(File::scratch(scratch));
  std::uint64_t records = 0;
  shuffle.finish([&](std::span<const Id> record) {
    if (held_out > 0) {
      --held_out;
      corpus.held_out.insert(corpus.held_out.end(), record.begin(), record.end());
    } else {
      ++records;
      shuffled.write(bytes_of(record));
    }
  });
  shuffled.commit();
  corpus.records = comm.all_reduce_sum(records);
  corpus.text = EncodedText(shuffled.file().named(shuffled.file().name()));
  if (comm.size() > 1)
    corpus.text = scatter_text(corpus.text, Split::kBetweenRecords, scratch, comm);
  comm.gather([&] { return Writer().list(std::exchange(corpus.held_out, {})).take(); },
              [&](Reader message) {
                std::ranges::copy(message.list<Id>(), std::back_inserter(corpus.held_out));
              });
}

}  // namespace

LabelledCorpus read_labelled_corpus(std::span<const Path> inputs, const ClassifierOptions& options,
                                    const WordFilter& filter, const Vocabulary& inherited,
                                    const ReadContext& context) {
  const Stopwatch stopwatch;
  const Communicator comm(context.group);
  RecordIds labels;
  Corpus corpus =
      read_corpus(inputs, options, filter, Split::kBetweenRecords, context, nullptr, &labels);
  corpus.labels = count_labels(labels, inherited, comm, context.monitor);
  const std::uint64_t texts = corpus.records;
  if (texts >= 100 && corpus.labels.size() > inherited.size() + texts * 9 / 10) {
    warn(context.monitor,
         "{} texts have {} distinct labels, too many to learn; see --label-column and "
         "--label-separator",
         texts, corpus.labels.size());
  }

  RecordShuffle shuffle(comm.all_reduce_sum(corpus.text.size()), options.seed, context.scratch,
                        comm);
  const RecordCounts own = add_records(corpus, labels, shuffle);
  labels = {};
  const std::uint64_t held_out = options.hold_out ? std::min(texts / 10, kMostHeldOutTexts) : 0;
  if (options.hold_out && held_out == 0)
    fail<DataError>("--hold-out needs at least 10 texts, and there are {}", texts);
  take_shuffled(shuffle, even_part(held_out, comm.rank(), comm.size()).size(), corpus,
                context.scratch, comm);

  const RecordCounts counts = comm.all_reduce_sum(own);
  corpus.account.empty_records = counts.empty;
  if (counts.dropped_tokens > 0) {
    corpus.account.dropped["long_text"] = counts.dropped_tokens;
    warn(context.monitor, "training reads only the first {} tokens of a text, which leaves out {}",
         kMostTextTokens, counts.dropped_tokens);
  }
  corpus.account.seconds.read = stopwatch.seconds();
  return {std::move(corpus), 50 * counts.with_several_labels > texts};
}

}  // namespace firth
