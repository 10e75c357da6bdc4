#include "corpus/doc_corpus.h"

#include "base/fail.h"
#include "base/parse.h"
#include "corpus/joint_selection.h"

namespace firth {
namespace {

void name_documents(Corpus& corpus, const RecordIds& ids, const Monitor& monitor) {
  Vocabulary& documents = corpus.documents;
  std::uint64_t number = 0;
  for (Id id = 0; id < documents.size(); ++id)
    number = std::max<std::uint64_t>(number, parse_number<Id>(documents.keys[id]).value_or(0));

  std::vector<bool> seen(ids.keys.size());
  std::vector<Id> repeats;
  for (std::uint64_t record = 0; record < corpus.account.records; ++record) {
    if (ids.of_record.empty()) {
      corpus.document_rows.push_back(documents.add(std::to_string(++number), 1));
      continue;
    }
    const Id id = ids.of_record[record];
    if (seen[id]) repeats.push_back(id);
    seen[id] = true;
    corpus.document_rows.push_back(documents.add(ids.keys[id], 1));
  }
  if (repeats.empty()) return;
  warn(monitor, "{} rows repeat an id, such as {}; rows with the same id share one vector",
       repeats.size(), excerpt(ids.keys[repeats[0]]));
}

}  // namespace

Corpus read_docs(std::span<const Path> inputs, const DocOptions& options, const WordFilter& filter,
                 Vocabulary inherited, const ReadingPlace& place) {
  const Channel channel(place.group);
  warn_of_unread_table(inputs, options, place.monitor);
  InputPart part;
  if (!is_table(options)) {
    part = divide_input(inputs, options, Split::kBetweenRecords, channel);
  } else if (channel.is_root()) {
    part = whole_input(inputs);
    part.columns = options;
  }
  RecordIds ids;
  Corpus corpus = read_part(part, options, filter, Split::kBetweenRecords, place, ids);
  corpus.account.empty_records =
      corpus.account.records - channel.sum(corpus.text.count_filled_records());
  if (channel.is_root()) {
    corpus.documents = std::move(inherited);
    name_documents(corpus, ids, place.monitor);
  }
  if (channel.size() > 1) {
    share_from_root(corpus.documents, channel);
    share_from_root(corpus.document_rows, channel);
  }
  return corpus;
}

}  // namespace firth
