// The one pass over the input: tokenises it on all threads, counts every word, and writes the text
// as ids. Chunks are merged in the input's order, so the result does not depend on the threads.
#pragma once

#include <span>
#include <vector>

#include "formats/input_part.h"
#include "formats/scan.h"

namespace firth {

// The ids go to `ids`, unless that is null.
Scan scan_text(const InputPart& part, const TextOptions& options, std::size_t threads,
               const File* ids, const Monitor& monitor);

}  // namespace firth
