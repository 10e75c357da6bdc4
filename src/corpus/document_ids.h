// Gives each record of a text the id of its document.
#pragma once

#include "corpus/corpus.h"
#include "firth/error.h"

namespace firth {

// Their ids alone would not fit in memory. The message lacks the input's name.
class TooManyDocuments : public MemoryError {
 public:
  using MemoryError::MemoryError;
};

// Appends to `documents` and fills `document_rows`. A record without an id is numbered, starting
// after the highest numeric id that `documents` already has. Returns the rows whose id was
// repeated.
std::vector<Id> name_documents(Corpus& corpus, const RecordIds& ids);

}  // namespace firth
