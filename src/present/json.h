// Models and results as JSON, the same from the command and in Python.
#pragma once

#include "firth/align.h"
#include "firth/topics.h"
#include "json/account_json.h"
#include "json/json.h"
#include "json/result_json.h"

namespace firth {

// The options that the model was trained with, by their keywords.
Json options_json(const Model& model);

Json alignment_json(const Alignment& alignment);

// What `firth info --json` prints.
Json named_scores_json(const TopicModel& model, const TopicScores& scores, bool held_out);
Json info_json(const Model& model);

}  // namespace firth
