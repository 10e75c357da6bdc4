// Exact search: every question against every key, with many questions to each pass over the keys.
#pragma once

#include "base/progress.h"
#include "search/key_rows.h"

namespace firth {

// For each question, the `top` best keys that may answer it. A step of `progress` is one score.
Answers search_exactly(const KeyRows& keys, std::span<const Question> questions, std::size_t top,
                       std::size_t threads, ProgressCounter& progress);

}  // namespace firth
