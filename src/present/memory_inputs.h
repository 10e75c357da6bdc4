// What a front end needs in order to hand over data that is in memory.
#pragma once

#include <memory>

#include "base/fail.h"
#include "base/parquet_library.h"
#include "firth/records.h"

namespace firth {

// While the result lives, its path opens this descriptor, such as "<texts>" for the content
// "texts".
std::shared_ptr<const Path> lend_file(int descriptor, std::string_view content);

// Where the library would find its columns in a table with these names: an edge's ends and weight;
// an event's user, item and time; or a text, its id and its group.
using ColumnPositions = std::vector<std::optional<std::size_t>>;
ColumnPositions find_graph_columns(const std::vector<std::string>& names,
                                   const GraphOptions& options);
ColumnPositions find_event_columns(const std::vector<std::string>& names,
                                   const ItemOptions& options);
ColumnPositions find_text_columns(const std::vector<std::string>& names,
                                  const ReportOptions& options,
                                  std::span<const std::string> covariates);
// A text and its labels.
ColumnPositions find_labelled_columns(const std::vector<std::string>& names,
                                      const ReportOptions& options);

// Whether each column of an Arrow stream holds lists. It reads no row.
std::vector<bool> list_columns(ArrowArrayStream* stream);

std::vector<std::string> english_stop_words();

}  // namespace firth
