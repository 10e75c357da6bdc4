// The flags of `firth align`.
#pragma once

#include "firth/align.h"
#include "options/option.h"

namespace firth {

inline OptionList options_of(AlignOptions& options) {
  return {option("top", options.top, {0}, "Keys to list, whose meaning differs most"),
          option("max-vocab", options.max_vocab, {1},
                 "List only from this many of the most frequent shared keys")};
}

}  // namespace firth
