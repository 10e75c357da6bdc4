// The settings of a topic model that follow from the others.
#pragma once

#include "model/trainer.h"

namespace firth {

// Sets the defaults that depend on other settings, and refuses what contradicts `init`, if not
// null.
void settle_options(TopicOptions& options, const ModelFile* init);

void check_resources(const TopicOptions& options, const Resources& resources);

}  // namespace firth
