// Writes a topic model for other tools. Topic n is the same in every one of these.
#pragma once

#include <span>
#include <string>

#include "model/topic_tables.h"

namespace firth {

void export_doc_topics(const TopicTables& tables, Output& output);
void export_topic_words(const TopicTables& tables, Output& output);
void export_assignments(const TopicTables& tables, Output& output);
void export_mallet_state(const TopicTables& tables, Output& output);
void export_pyldavis(const TopicTables& tables, Output& output);

// The lines of a doc-topics table.
std::string doc_topics_header(std::size_t topics);
// All of a row that follows its id.
std::string doc_topics_cells(bool empty, std::span<const double> proportions);

}  // namespace firth
