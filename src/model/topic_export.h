// Writes a topic model for other tools. Topic n is the same in every one of these.
#pragma once

#include <span>
#include <string>

#include "formats/table_writer.h"
#include "model/topic_tables.h"

namespace firth {

void export_doc_topics(const TopicTables& tables, Output& output);
void export_topic_words(const TopicTables& tables, Output& output);
void export_assignments(const TopicTables& tables, Output& output);
void export_mallet_state(const TopicTables& tables, Output& output);
void export_pyldavis(const TopicTables& tables, Output& output);

// A table of documents' topics or vectors, with the columns id, empty and one for each value.
class DocumentTable {
 public:
  struct Row {
    std::string_view id;
    bool empty;
    std::span<const float> values;
  };

  DocumentTable(Output& output, std::span<const std::string> headings);

  void add(std::string_view id, bool empty, std::span<const float> values);
  // The same for many rows, which are formatted on all the threads.
  void add_all(std::size_t count, std::size_t threads, const std::function<Row(std::size_t)>& row);
  void finish() { table_.finish(); }

 private:
  Output& output_;
  TableWriter table_;
};

}  // namespace firth
