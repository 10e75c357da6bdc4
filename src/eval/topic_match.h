// Pairs the topics of two models by their words, which need not be the same ones.
#pragma once

#include "firth/topics.h"
#include "model/topic_tables.h"

namespace firth {

std::vector<TopicMatch> match_topics(const TopicTables& own, const TopicTables& other);

}  // namespace firth
