// --init for words. A small new text would pull the old words that it has away from all that it
// lacks. So the old words' input rows learn at only --init-rate times the rate, while the output
// rows and the new words learn at all of it, and so fit themselves to the old words.
#pragma once

#include "embed/model_spec.h"

namespace firth {

// It rises with the new text's share of all the text. docs/design/vectors.md has the scores that
// chose it.
double default_init_rate(const Corpus& corpus, const ModelFile& init);

// A bag for each word, of its own row alone.
Bags single_row_bags(std::size_t words);

// Lowers the gains of the rows that come from the --init model, and has the spec's checkpoints note
// which those are. `earlier` is that model or, if `resumed`, such a checkpoint.
void slow_inherited_rows(Bags& words, double init_rate, const ModelFile& earlier, bool resumed,
                         ModelSpec& spec);

}  // namespace firth
