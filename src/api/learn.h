// Each kind of training from its inputs to its saved model. On a cluster all ranks make the same
// call, and the model is null on all but the root.
#pragma once

#include "firth/train.h"
#include "model/model_file.h"

namespace firth {

using Saved = std::shared_ptr<const ModelFile>;

struct Assignment {
  const Group& group;
  const std::vector<Path>& inputs;
  const RunOptions& run;
  const Monitor& monitor;
  Forecast* forecast = nullptr;  // For a dry run, which fills this and makes no model.
};

// The defaults, by the name that a model gives as its kind.
std::optional<ModelOptions> options_of_kind(std::string_view kind);

Saved learn(const Assignment& job, WordOptions options);
Saved learn(const Assignment& job, DocOptions options);
Saved learn(const Assignment& job, GraphOptions options);
Saved learn(const Assignment& job, ItemOptions options);
Saved learn(const Assignment& job, TopicOptions options);

// Such as news.k50.firth for news.firth.
Path path_for_topics(const Path& path, std::int64_t topics);

Saved go_on(const Group& group, const Path& checkpoint, const RunOptions& run,
            const Monitor& monitor);

}  // namespace firth
