// Approximate search of an inverted file, for a batch of questions, at a recall that it checks.
//
// Each question first scans its few most promising cells. Its worst match there is a floor, and it
// then scans every other cell whose promise exceeds that floor. The slack of those promises is the
// least at which a sample of the questions finds enough of its exact answers.
#pragma once

#include "search/inverted_file.h"

namespace firth {

struct ApproximateAnswers {
  Answers answers;
  double recall;  // On the sample; or 1, if exact search turned out to be as fast, and was used.
};

// How many questions of each batch are also searched exactly. `recall` is below 1.
std::size_t recall_sample_size(double recall);

// It adds as many steps to `progress` as `search_exactly` would. The answers do not depend on the
// threads.
ApproximateAnswers search_approximately(const KeyRows& keys, const InvertedFile& index,
                                        std::span<const Question> questions, std::size_t top,
                                        double recall, std::size_t threads,
                                        ProgressCounter& progress);

}  // namespace firth
