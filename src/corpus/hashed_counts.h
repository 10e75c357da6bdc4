// Counting words across the ranks. Each word has an owner, chosen by its hash, which sums its
// counts and drops it if the filter is sure to. Most distinct words are rare, and go no further.
// The root numbers the rest, so no rank holds every distinct word.
#pragma once

#include "cluster/communicator.h"
#include "vocab/word_filter.h"

namespace firth {

// `words` and `spread` are of this rank's part of the input, and parts are in the ranks' order. The
// root's filter decides, and the selection is the same as if one rank had read everything. All
// ranks get the vocabulary and the `new_ids` of their own words; only the root gets `dropped`.
Selection select_by_hash(const Vocabulary& words, Spread spread, const WordFilter& filter,
                         const Communicator& comm);

// The other ranks' are empty, and become the same as the root's.
void broadcast_from_root(Vocabulary& vocabulary, const Communicator& comm);
template <class T, class Allocator>
void broadcast_from_root(std::vector<T, Allocator>& items, const Communicator& comm) {
  constexpr std::size_t kAtOnce = (std::size_t{1} << 22) / sizeof(T);
  items.resize(comm.all_gather(items.size())[0]);
  for (std::size_t first = 0; first < items.size(); first += kAtOnce) {
    const auto piece = std::span(items).subspan(first, std::min(kAtOnce, items.size() - first));
    const std::string message = comm.broadcast(comm.is_root() ? Writer().list(piece).take() : "");
    if (!comm.is_root()) std::ranges::copy(Reader(message).list<T>(), piece.begin());
  }
}

}  // namespace firth
