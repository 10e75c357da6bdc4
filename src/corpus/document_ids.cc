#include "corpus/document_ids.h"

#include <utility>

#include "base/fail.h"
#include "base/parse.h"
#include "base/random.h"
#include "corpus/joint_selection.h"
#include "formats/bag_of_words.h"

namespace firth {
namespace {

// Returns the rows of the records that repeat an id.
std::vector<Id> name_documents(Corpus& corpus, const RecordIds& ids) {
  Vocabulary& documents = corpus.documents;
  std::uint64_t number = 0;
  for (Id id = 0; id < documents.size(); ++id)
    number = std::max<std::uint64_t>(number, parse_number<Id>(documents.keys[id]).value_or(0));

  std::vector<bool> seen(documents.size() + corpus.account.records);
  std::vector<Id> repeats;
  for (std::uint64_t record = 0; record < corpus.account.records; ++record) {
    const Id row = documents.add(ids[record].value_or(std::to_string(number + record + 1)), 1);
    if (seen[row]) repeats.push_back(row);
    seen[row] = true;
    corpus.document_rows.push_back(row);
  }
  return repeats;
}

// Every document keeps its row, and the first of its tokens. The draw does not depend on the seed,
// so all models of one text are scored on the same tokens.
void hold_out_tokens(Corpus& corpus, bool counts_are_own) {
  constexpr double kEnoughTokens = 1e6;  // In the chosen documents, however large the text.
  const double share = std::min(0.1, kEnoughTokens / static_cast<double>(corpus.tokens()));
  double due = 1;
  Random random(0, Stream::kHoldOut);
  std::uint64_t position = 0;
  std::uint64_t withheld = 0;
  corpus.text.rewrite([&](std::span<Id> ids) {
    std::size_t kept = 0;
    for (const Id id : ids) {
      const bool held = id != kEndOfRecord && position++ % 2 == 1 && due >= 1;
      if (!held) ids[kept++] = id;
      if (held || id == kEndOfRecord) corpus.held_out.push_back(id);
      if (held) ++withheld;
      if (held && counts_are_own) {
        --corpus.frequencies[id];
        --corpus.vocabulary.counts[id];
      }
      // Uneven steps, lest they fall in with some rhythm of the input.
      if (id == kEndOfRecord && std::exchange(position, 0) > 1)
        due += 2 * share * random.fine_uniform() - (due >= 1 ? 1 : 0);
    }
    return ids.first(kept);
  });
  if (withheld == 0)
    fail<DataError>("no document has two kept words, so there is nothing to hold out");
  corpus.account.dropped["held_out"] = withheld;
}

}  // namespace

Corpus read_docs(std::span<const Path> inputs, const DocOptions& options, const WordFilter& filter,
                 Vocabulary inherited, const ReadContext& place) {
  const Communicator comm(place.group);
  RecordIds ids;
  Corpus corpus = read_corpus(inputs, options, filter, Split::kBetweenRecords, place, &ids);
  corpus.account.empty_records =
      corpus.account.records - comm.all_reduce_sum(corpus.text.count_filled_records());
  if (comm.is_root()) {
    corpus.documents = std::move(inherited);
    if (const std::vector<Id> repeats = name_documents(corpus, ids); !repeats.empty()) {
      warn(place.monitor,
           "{} rows repeat an id, such as {}; rows with the same id share one vector",
           repeats.size(), excerpt(corpus.documents.keys[repeats[0]]));
    }
  }
  if (comm.size() > 1) {
    broadcast_from_root(corpus.documents, comm);
    broadcast_from_root(corpus.document_rows, comm);
  }
  return corpus;
}

Corpus read_for_topics(std::span<const Path> inputs, const TopicOptions& options,
                       const WordFilter& filter, const ReadContext& place) {
  RecordIds ids;
  Corpus corpus = read_corpus(inputs, options, filter, Split::kBetweenRecords, place, &ids);
  if (options.hold_out)
    hold_out_tokens(corpus, options.vocab.empty() || holds_bags(options.input_format));
  if (place.group.rank() > 0 || ids.end() == 0) return corpus;
  if (const std::vector<Id> repeats = name_documents(corpus, ids); !repeats.empty()) {
    warn(place.monitor, "{} rows repeat an id, such as {}; each is a document of its own",
         repeats.size(), excerpt(corpus.documents.keys[repeats[0]]));
  }
  return corpus;
}

}  // namespace firth
