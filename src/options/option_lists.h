// The name, range and help of the settings in firth/options.h. Each kind of model lists its own.
#pragma once

#include "firth/options.h"
#include "options/option.h"

namespace firth {

inline constexpr std::int64_t kMaxDim = 65'536;
inline constexpr std::int64_t kMaxWindow = 10'000;
inline constexpr std::int64_t kMaxTopics = 65'535;
inline constexpr std::int64_t kMaxSweeps = 1'000'000;
// Priors stay within this range, inside which single precision is enough for sampling.
inline constexpr double kLeastPrior = 1e-6;
inline constexpr double kMostPrior = 1e6;

inline const std::vector<std::string> kPlacementNames = {"auto",     "adaptive", "replicate",
                                                         "relocate", "static",   "columns"};

// Parts of the kinds' lists.
OptionList input_options(InputOptions& options);
OptionList label_options(InputOptions& options);
OptionList text_options(TextOptions& options);
OptionList start_options(StartOptions& o);
// The three texts tell the help what those options' defaults are.
OptionList vector_options(VectorOptions& o, std::string_view dim, std::string_view subsample,
                          std::string_view optimizer = "sgd");
Option encoding_option(std::string& encoding);
OptionList table_options(std::string& separator, std::optional<bool>& header,
                         std::optional<Quoting>& quoting);
Option tokenizer_option(std::optional<Tokenizer>& tokenizer);
// Only a model's metadata has it: it is neither a flag nor a keyword.
Option tokenizer_version_option(std::optional<std::int64_t>& version);
Option by_option(std::string& by);
Option names_option(Path& names);
Option sweeps_option(std::optional<std::int64_t>& sweeps);  // Of `firth resume`.

OptionList choice_of_labels(PredictOptions& options);  // --top and --threshold.

OptionList options_of(InferOptions& options);
OptionList options_of(PredictOptions& options);
OptionList options_of(ReportOptions& options);
inline constexpr double kDefaultRecall = 0.95;
OptionList approximation_options(SearchOptions& options);
OptionList options_of(SearchOptions& options);
OptionList options_of(RunOptions& options);

// The part of `RunOptions` that every parallel job has, and the number that it stands for.
Option threads_option(std::optional<std::int64_t>& threads);
std::size_t checked_threads(std::optional<std::int64_t> threads);

}  // namespace firth
