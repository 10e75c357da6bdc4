// How much a topic's top words keep company in reference documents, with gensim's conventions:
// UMass (Mimno et al., 2011) over whole documents, and NPMI (Bouma, 2009) over sliding windows.
#pragma once

#include <vector>

#include "firth/scores.h"
#include "model/topic_tables.h"

namespace firth {

inline constexpr std::size_t kCoherenceWords = 10;
inline constexpr std::size_t kCoherenceWindow = 10;

// A pair with a word that the reference lacks scores NPMI -1 and UMass log(1e-12), and so does a
// topic with fewer than two words.
std::vector<Coherence> coherence(const TopicTables& tables, const Documents& reference);

}  // namespace firth
