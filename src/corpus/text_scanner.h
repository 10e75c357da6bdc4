// The one pass over the input: tokenises it on all threads, counts every word, and writes the text
// as ids. Chunks are merged in the input's order, so the result does not depend on the threads.
#pragma once

#include <span>
#include <vector>

#include "formats/input_part.h"
#include "formats/scan.h"
#include "vocab/word_filter.h"

namespace firth {

// Whether choosing the words takes more than each one's own count.
inline bool needs_whole_text(const TextOptions& options) {
  return options.phrases || options.min_docs || !options.stemmer.empty() || cleans(options);
}

// The ids go to `ids`, unless that is null.
Scan scan_text(const InputPart& part, const TextOptions& options, std::size_t threads,
               const File* ids, const Monitor& monitor);

// The same for the whole of a text whose words `filter` will choose. Under --max-vocab it may bound
// its memory by leaving words out that are sure to be dropped: they are then missing from the words
// and the ids, and are counted in the account's `dropped`.
Scan scan_text(const InputPart& part, const TextOptions& options, std::size_t threads,
               const File* ids, const Monitor& monitor, const WordFilter& filter,
               const Path& scratch);

}  // namespace firth
