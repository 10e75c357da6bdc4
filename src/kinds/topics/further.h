// Takes a topic model on to more sweeps. The model holds its text, so it needs no checkpoint.
#pragma once

#include "firth/group.h"
#include "model/model_file.h"

namespace firth {

// As `resume_topics`. Null on all ranks but the root.
std::shared_ptr<const ModelFile> sample_further(const Group& group, const Path& path,
                                                std::int64_t sweeps, RunOptions run,
                                                const Monitor& monitor);

}  // namespace firth
