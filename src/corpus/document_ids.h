// Text made ready for training, with an id for each of its records.
#pragma once

#include "corpus/corpus.h"

namespace firth {

// The `inherited` ids come first, and documents that go by their numbers are numbered after them.
Corpus read_docs(std::span<const Path> inputs, const DocOptions& options, const WordFilter& filter,
                 Vocabulary inherited, const ReadContext& place);

// Only the root has the ids.
Corpus read_for_topics(std::span<const Path> inputs, const TopicOptions& options,
                       const WordFilter& filter, const ReadContext& place);

}  // namespace firth
