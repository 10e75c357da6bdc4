// The one pass over the input: tokenises it on all threads, counts every word, and writes the text
// as ids. Chunks are merged in the input's order, so the result does not depend on the threads.
#pragma once

#include <span>
#include <vector>

#include "corpus/input_part.h"
#include "corpus/record_ids.h"
#include "corpus/source.h"
#include "corpus/vocabulary.h"
#include "firth/account.h"
#include "firth/monitor.h"

namespace firth {

struct Scan {
  Vocabulary words;  // All of them, in order of first appearance.
  RecordIds record_ids;
  Account account;
  std::vector<Source> sources;
  std::string first_undecodable;  // Its place.
  Oddities oddities;
};

// The ids go to `ids`, unless that is null.
Scan scan_text(const InputPart& part, const TextOptions& options, std::size_t threads,
               const File* ids, const Monitor& monitor);

void warn_of_oddities(const Scan& scan, const TextOptions& options, const Monitor& monitor);

}  // namespace firth
