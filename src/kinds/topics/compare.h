// Training a topic model for each of several numbers of topics, from one reading of the input.
#pragma once

#include "firth/group.h"
#include "model/model_file.h"

namespace firth {

// Such as news.k50.firth for news.firth.
Path path_for_topics(const Path& path, std::int64_t topics);

// Empty on all ranks but the root.
std::vector<std::shared_ptr<const ModelFile>> train_for_each_count(
    const Group& group, const std::vector<Path>& inputs, std::span<const std::int64_t> counts,
    TopicOptions options, const RunOptions& run, const Monitor& monitor);

}  // namespace firth
