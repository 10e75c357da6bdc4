// Which method trains a model of items. `history` is the default, but options that were written for
// skip-gram, which was once the only one, keep their meaning.
#pragma once

#include "model/model_file.h"
#include "options/option.h"

namespace firth {

// Makes --window choose skip-gram even when it names its default, which the options cannot show.
void note_skipgram_flags(OptionList& flags, ItemOptions& options);

// Somebody who sets only the rate may not expect it to choose skip-gram.
void warn_if_tuning_chooses_method(const ItemOptions& options, const Monitor& monitor);

// Sets the method if it is unset, and refuses the options of the other one.
void resolve_item_method(ItemOptions& options, const ModelFile* init);

}  // namespace firth
