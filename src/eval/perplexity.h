// Held-out perplexity by document completion (Wallach et al., 2009): every other token of a
// document gives its proportions, and those predict the tokens between.
#pragma once

#include "firth/scores.h"
#include "model/topic_tables.h"

namespace firth {

// Sets the perplexity and the tokens scored.
void score_completion(const TopicTables& tables, const Documents& documents, std::size_t threads,
                      TopicScores& scores);

}  // namespace firth
