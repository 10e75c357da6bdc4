// Text made ready for training: its vocabulary, and its tokens as ids on disk.
#pragma once

#include <span>
#include <vector>

#include "corpus/encoded_text.h"
#include "corpus/input_part.h"
#include "corpus/source.h"
#include "corpus/word_filter.h"
#include "firth/account.h"
#include "firth/group.h"
#include "firth/monitor.h"

namespace firth {

struct Corpus {
  Vocabulary vocabulary;
  std::vector<std::uint64_t> frequencies;  // As in `Selection`.
  EncodedText text;
  Account account;
  std::vector<Source> sources;
};

// What a reader needs of the run that it serves.
struct ReadingPlace {
  std::size_t threads = 1;
  Path scratch;
  Monitor monitor;
  Group group = Group();  // NOLINT(*-member-init): its constructor is explicit.
};

// Each rank parses one part of the input, and the corpus is the same as if one had read it all.
// Only the root's filter chooses the words, and only the root has the sources.
Corpus read_corpus(std::span<const Path> inputs, const TextOptions& options,
                   const WordFilter& filter, Split split, const ReadingPlace& place);

}  // namespace firth
