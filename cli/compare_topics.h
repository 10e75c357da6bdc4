// `firth train topics --topics 20,50,100`.
#pragma once

#include "job.h"

namespace firth::cli {

// Lets --topics take a list, which goes to `counts`. The options then hold the largest.
void take_topic_list(OptionList& list, TopicOptions& options, std::vector<std::int64_t>& counts);

void show_comparison(const Job& job, const TopicOptions& options,
                     const std::vector<std::int64_t>& counts);

}  // namespace firth::cli
