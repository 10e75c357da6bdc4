// A classifier suits itself to its texts. docs/classifier.md lists the rules.
#pragma once

#include "classify/labelled_corpus.h"
#include "classify/settings.h"

namespace firth {

// Takes from `init` what its rows depend on, and refuses options that contradict it or each other.
void resolve_classifier_options(ClassifierOptions& options, const ModelFile* init);
// Sets all the other defaults.
void suit_options_to_texts(ClassifierOptions& options, const LabelledCorpus& texts);

ClassifierSettings settings_of_options(const ClassifierOptions& options, std::size_t labels,
                                       const ModelFile* init);

}  // namespace firth
