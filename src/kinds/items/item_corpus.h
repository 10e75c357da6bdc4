// Events made ready for training: a text whose words are items, with a sequence on each line.
#pragma once

#include "corpus/corpus.h"
#include "model/model_file.h"

namespace firth {

// Each rank reads a part of the events, and makes the sequences of some users. A user's sequence
// ends where more than `gap` seconds pass. `Corpus::held_out` has `kEndOfRecord`, and then three
// records for each user: the earlier items, the last basket that is trained, and what is held out.
Corpus read_items(std::span<const Path> inputs, const ItemOptions& options, double gap,
                  const WordFilter& filter, const ReadContext& place,
                  const ModelFile* init = nullptr);

}  // namespace firth
