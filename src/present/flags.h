// The options of every command and kind of model, as lists that a front end turns into flags or
// keywords.
#pragma once

#include "firth/model.h"
#include "options/align_options.h"
#include "options/event_options.h"
#include "options/kind_info.h"
#include "options/option_lists.h"

namespace firth {

std::vector<KindInfo> kinds();
const KindInfo& kind_info(const Model& model);

// The flags of the kind that the options are for.
OptionList kind_flags(ModelOptions& options);

}  // namespace firth
