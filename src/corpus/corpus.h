// Text made ready for training: its vocabulary, and its tokens as ids on disk.
#pragma once

#include <span>
#include <vector>

#include "corpus/encoded_text.h"
#include "corpus/source.h"
#include "corpus/word_filter.h"
#include "firth/account.h"
#include "firth/monitor.h"

namespace firth {

struct Corpus {
  Vocabulary vocabulary;
  std::vector<std::uint64_t> frequencies;  // As in `Selection`.
  EncodedText text;
  Account account;
  std::vector<Source> sources;
};

Corpus read_corpus(std::span<const Path> inputs, const TextOptions& options,
                   const WordFilter& filter, std::size_t threads, const Path& scratch,
                   const Monitor& monitor);

}  // namespace firth
