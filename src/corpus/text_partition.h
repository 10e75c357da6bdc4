// Giving each rank an even stretch of the encoded text, whatever part of the input it parsed.
#pragma once

#include <vector>

#include "cluster/communicator.h"
#include "formats/input_part.h"
#include "io/encoded_text.h"

namespace firth {

// The stretch of each rank in a text of `size`. Between them, the ranks' own stretches of `text`
// cover it; this rank's positions are `offset` short of those in the whole.
std::vector<Range> partition_text(const EncodedText& text, std::uint64_t offset, std::uint64_t size,
                                  Split split, const Communicator& comm);

// Joins the texts of the ranks in order, and returns this rank's stretch of that, with its margins.
EncodedText scatter_text(const EncodedText& parsed, Split split, const Path& scratch,
                         const Communicator& comm);

}  // namespace firth
