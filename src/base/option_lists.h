// The name, range and help of every setting in firth/options.h.
#pragma once

#include "base/option.h"
#include "firth/options.h"

namespace firth {

inline constexpr std::int64_t kMaxDim = 65'536;

OptionList options_of(TextOptions& options);
OptionList options_of(WordOptions& options);
OptionList options_of(RunOptions& options);

// The part of `RunOptions` that every parallel job has.
Option threads_option(std::optional<std::int64_t>& threads);

}  // namespace firth
