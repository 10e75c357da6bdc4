// The one pass over the input: tokenises it on all threads, counts every word, and writes the text
// as ids. Chunks are merged in the input's order, so the result does not depend on the threads.
#pragma once

#include <span>
#include <vector>

#include "corpus/source.h"
#include "corpus/vocabulary.h"
#include "firth/account.h"
#include "firth/monitor.h"

namespace firth {

struct Scan {
  Vocabulary words;  // All of them, in order of first appearance.
  Account account;
  std::vector<Source> sources;
};

// The ids go to `ids`, unless that is null.
Scan scan_text(std::span<const Path> inputs, const TextOptions& options, std::size_t threads,
               const File* ids, const Monitor& monitor);

}  // namespace firth
