// Gives each record of a text the id of its document.
#pragma once

#include "corpus/corpus.h"

namespace firth {

// Appends to `documents` and fills `document_rows`. A record without an id is numbered, starting
// after the highest numeric id that `documents` already has. Returns the rows whose id was
// repeated.
std::vector<Id> name_documents(Corpus& corpus, const RecordIds& ids);

}  // namespace firth
