// Models made from files in ways that only the front ends need.
#pragma once

#include "firth/topics.h"

namespace firth {

// Like `import_vectors`, but it also takes one of fastText's classifiers.
Model import_model(const Path& input, const Path& output, const Monitor& monitor);

// Like `TopicModel::named`, from a file as --names takes it. Topics that it leaves out keep their
// names.
TopicModel named_from(const TopicModel& model, const Path& path, const Monitor& monitor);

}  // namespace firth
