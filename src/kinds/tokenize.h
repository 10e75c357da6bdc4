// Text as a model reads it.
#pragma once

#include "model/model_file.h"

namespace firth {

std::vector<std::string> tokenize_text(const ModelFile& model, std::string_view text);

// A line for each record, with spaces between its tokens.
Account write_tokens(const ModelFile& model, const std::vector<Path>& inputs, const Path& output,
                     const InferOptions& options, const Monitor& monitor);

}  // namespace firth
