// fastText's classifiers, in and out.
#pragma once

#include "classify/tables.h"
#include "io/input.h"

namespace firth {

// Reads a .bin or a .ftz, and writes the model as `save_model` does. Quantised rows are decoded
// once.
std::shared_ptr<const ModelFile> import_fasttext_classifier(Input& input, const KindInfo& kind,
                                                            const Path& output,
                                                            const Path& scratch);

// Writes a .bin with which fastText gives the same labels, or throws if there can be none.
void export_fasttext_classifier(const ClassifierTables& tables, const Path& path);

}  // namespace firth
