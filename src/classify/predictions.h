// The results of `predict`: a table of each text's labels, or the records that have chosen ones.
#pragma once

#include "classify/text_stream.h"

namespace firth {

// The columns are id, rank, label and probability. The caller commits the output.
Account write_label_table(const Predictor& predictor, std::span<const Path> inputs,
                          const PredictOptions& options, Output& output, const Monitor& monitor);

// Copies the records that get one of the labels in `keep`. Of a folder's files it writes the paths.
Account write_kept_records(const Predictor& predictor, std::span<const Path> inputs,
                           PredictOptions options, Output& output, const Monitor& monitor);

}  // namespace firth
