// Scores and forecasts as JSON: the same from the command and in Python.
#pragma once

#include "firth/forecast.h"
#include "firth/scores.h"
#include "json/json_fwd.h"

namespace firth {

// Topics with fewer than two words are left out, unless all are so.
Coherence mean_coherence(const TopicScores& scores);

void to_json(Json& json, const AnalogyScores& scores);
void to_json(Json& json, const PairScore& score);
void to_json(Json& json, const LabelScore& score);
void to_json(Json& json, const ClassifierScores& scores);
void to_json(Json& json, const Forecast& forecast);
Json topic_scores_json(const TopicScores& scores, bool held_out);

}  // namespace firth
