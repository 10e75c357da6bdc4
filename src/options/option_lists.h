// The name, range and help of every setting in firth/options.h.
#pragma once

#include "firth/options.h"
#include "options/option.h"

namespace firth {

inline constexpr std::int64_t kMaxDim = 65'536;
inline constexpr std::int64_t kMaxWindow = 10'000;
inline constexpr std::int64_t kMaxTopics = 65'535;
// Priors stay within this range, inside which single precision is enough for sampling.
inline constexpr double kLeastPrior = 1e-6;
inline constexpr double kMostPrior = 1e6;

inline const std::vector<std::string> kPlacementNames = {"auto",     "adaptive", "replicate",
                                                         "relocate", "static",   "columns"};

OptionList options_of(InputOptions& options);
OptionList options_of(TextOptions& options);
OptionList options_of(WordOptions& options);
OptionList options_of(DocOptions& options);
OptionList options_of(InferOptions& options);
OptionList options_of(GraphOptions& options);
OptionList options_of(ItemOptions& options);
OptionList options_of(TopicOptions& options);
OptionList options_of(ReportOptions& options);
OptionList options_of(SearchOptions& options);
OptionList options_of(RunOptions& options);

Option tokenizer_option(std::optional<Tokenizer>& tokenizer);
// The part of `RunOptions` that every parallel job has.
Option threads_option(std::optional<std::int64_t>& threads);

}  // namespace firth
