// Gives each record of a text the id of its document.
#pragma once

#include "corpus/corpus.h"

namespace firth {

// Fills `documents` and `document_rows`, after any documents that are there already. A record
// without an id gets its number, counted on from the highest there. Returns the rows whose id was
// repeated.
std::vector<Id> name_documents(Corpus& corpus, const RecordIds& ids);

}  // namespace firth
