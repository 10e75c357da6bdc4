// The checks and defaults of all that reads text.
#pragma once

#include <vector>

#include "model/model_file.h"

namespace firth {

// Sets the format if the inputs' names say that they are counted documents, which only some jobs
// take. Refuses settings that the format has no use for.
void resolve_input_format(std::span<const Path> inputs, InputOptions& options, bool takes_bags);

// Refuses counted documents without their words, unless the model's words are such numbers too.
void check_word_numbers(const InputOptions& options, const ModelFile& model);

// Sets the tokeniser and the minimum count. `init`, if not null, is the model to start from.
void resolve_text_defaults(TextOptions& options, const ModelFile* init);

}  // namespace firth
