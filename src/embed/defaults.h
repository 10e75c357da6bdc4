// The defaults of vector models that depend on other settings, on --init or on the input.
#pragma once

#include "corpus/corpus.h"
#include "model/trainer.h"

namespace firth {

// These set the defaults that need no input, and refuse settings that contradict each other or
// `init`, if not null.
void settle_options(WordOptions& options, const ModelFile* init);
void settle_options(DocOptions& options, const ModelFile* init);
void settle_options(GraphOptions& options, const ModelFile* init);
void settle_options(ItemOptions& options, const ModelFile* init);

// These set the rest.
void fit_options(VectorOptions& options, const Corpus& corpus);
void fit_options(GraphOptions& options, const Corpus& corpus);
void fit_options(ItemOptions& options, const Corpus& corpus);

// These refuse settings that the ranks or the placement cannot follow.
void check_resources(const VectorOptions& options, const Resources& resources);
void check_resources(const DocOptions& options, const Resources& resources);

}  // namespace firth
