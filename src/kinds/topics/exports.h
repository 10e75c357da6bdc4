// `firth export` for topics.
#pragma once

#include "base/result_table.h"
#include "model/model_file.h"

namespace firth {

void export_topics(const ModelFile& model, const Path& path, std::string_view format,
                   const ExportOptions& options, const Monitor& monitor);

// One of the formats top-docs, main-topics, topic-groups and effects.
ResultTable topic_table(const ModelFile& model, std::string_view format,
                        const ExportOptions& options, const Monitor& monitor);

}  // namespace firth
