#include "corpus/doc_corpus.h"

#include "base/fail.h"
#include "base/parse.h"
#include "corpus/joint_selection.h"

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

}  // namespace

Corpus read_docs(std::span<const Path> inputs, const DocOptions& options, const WordFilter& filter,
                 Vocabulary inherited, const ReadingPlace& place) {
  const Channel channel(place.group);
  RecordIds ids;
  Corpus corpus = read_corpus(inputs, options, filter, Split::kBetweenRecords, place, &ids);
  corpus.account.empty_records =
      corpus.account.records - channel.sum(corpus.text.count_filled_records());
  if (channel.is_root()) {
    corpus.documents = std::move(inherited);
    if (const std::vector<Id> repeats = name_documents(corpus, ids); !repeats.empty()) {
      warn(place.monitor,
           "{} rows repeat an id, such as {}; rows with the same id share one vector",
           repeats.size(), excerpt(corpus.documents.keys[repeats[0]]));
    }
  }
  if (channel.size() > 1) {
    share_from_root(corpus.documents, channel);
    share_from_root(corpus.document_rows, channel);
  }
  return corpus;
}

Corpus read_for_topics(std::span<const Path> inputs, const TopicOptions& options,
                       const WordFilter& filter, const ReadingPlace& place) {
  RecordIds ids;
  Corpus corpus = read_corpus(inputs, options, filter, Split::kBetweenRecords, place, &ids);
  if (place.group.rank() > 0 || ids.end() == 0) return corpus;
  if (const std::vector<Id> repeats = name_documents(corpus, ids); !repeats.empty()) {
    warn(place.monitor, "{} rows repeat an id, such as {}; each is a document of its own",
         repeats.size(), excerpt(corpus.documents.keys[repeats[0]]));
  }
  return corpus;
}

}  // namespace firth
