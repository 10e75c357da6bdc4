#include "corpus/document_ids.h"

#include <algorithm>

#include "base/parse.h"
#include "platform/machine.h"

namespace firth {

std::vector<Id> name_documents(Corpus& corpus, const RecordIds& ids) {
  // An id's text, offset, count and row, and two cells of the index; more while those arrays grow.
  constexpr std::uint64_t kBytesPerDocument = 64;
  const std::uint64_t numbered = corpus.records - std::min(corpus.records, ids.end());
  if (numbered * kBytesPerDocument > available_memory()) {
    fail<TooManyDocuments>(
        "its {} records are each a document, even if empty, and their ids alone need {} MB of "
        "memory; {} MB are free",
        corpus.records, numbered * kBytesPerDocument / 1'000'000, available_memory() / 1'000'000);
  }
  Vocabulary& documents = corpus.documents;
  std::uint64_t number = 0;
  for (Id id = 0; id < documents.size(); ++id)
    number = std::max<std::uint64_t>(number, parse_number<Id>(documents.keys[id]).value_or(0));

  std::vector<bool> seen(documents.size() + corpus.records);
  std::vector<Id> repeats;
  for (std::uint64_t record = 0; record < corpus.records; ++record) {
    const Id row = documents.add(ids[record].value_or(std::to_string(number + record + 1)), 1);
    if (seen[row]) repeats.push_back(row);
    seen[row] = true;
    corpus.document_rows.push_back(row);
  }
  return repeats;
}

}  // namespace firth
