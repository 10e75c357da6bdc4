// Checks and defaults that several entry points share.
#pragma once

#include <vector>

#include "model/model_file.h"

namespace firth {

std::size_t checked_threads(std::optional<std::int64_t> threads);

// Sets the format if the inputs' names say that they are counted documents, which only some jobs
// take. Refuses settings that the format has no use for.
void settle_input(std::span<const Path> inputs, InputOptions& options, bool takes_bags);

// Refuses counted documents without their words, unless the model's words are such numbers too.
void check_word_numbers(const InputOptions& options, const ModelFile& model);

// Sets the tokeniser and the minimum count. `init`, if not null, is the model to start from.
void settle_text_options(TextOptions& options, const ModelFile* init);

// The inputs, and the files that the options name: none of them may be written over.
std::vector<Path> files_read(std::vector<Path> inputs, const TextOptions& options);

// Beside the output if that is a file, since the system's temporary folder often lives in memory.
Path default_scratch(const Path& output);

}  // namespace firth
