// Models and results as JSON, the same from the command and in Python.
#pragma once

#include "firth/align.h"
#include "json/account_json.h"
#include "json/json.h"
#include "json/result_json.h"

namespace firth {

// The options that the model was trained with, by their keywords.
Json options_json(const Model& model);

Json alignment_json(const Alignment& alignment);

// What `firth info --json` prints.
Json info_json(const Model& model);

}  // namespace firth
