// The list of all kinds of model, and the ways to find one.
#pragma once

#include "kinds/kind.h"

namespace firth {

// One line for each alternative of `ModelOptions`. Each is defined beside its kind.
const Kind& kind_for(const WordOptions& options);
const Kind& kind_for(const DocOptions& options);
const Kind& kind_for(const GraphOptions& options);
const Kind& kind_for(const ItemOptions& options);
const Kind& kind_for(const TopicOptions& options);
const Kind& kind_for(const ClassifierOptions& options);

// Makes a missing line a compile error, even for options that derive from another kind's.
template <class Options>
const Kind& kind_for(const Options& options) = delete;

std::vector<const Kind*> all_kinds();
const Kind& kind_of(const ModelOptions& options);
const Kind& kind_of(const ModelFile& model);  // Throws if this release does not know it.

// Opens a model of any known kind. One of fastText's classifiers is imported into a scratch file.
std::shared_ptr<const ModelFile> open_model(const Path& path);

// What a model's metadata records: the kind's flags, and the tokeniser's version.
OptionList recorded_options(ModelOptions& options);

// The options that a model was trained with; defaults, where it does not say.
ModelOptions stored_options(const ModelFile& model);

}  // namespace firth
