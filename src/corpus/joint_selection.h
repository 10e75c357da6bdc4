// One vocabulary from the words that each rank has counted in its part of the input.
#pragma once

#include "cluster/communicator.h"
#include "corpus/text_scanner.h"
#include "vocab/word_filter.h"

namespace firth {

// The root merges the counts in the order of the ranks, which is that of the input, and chooses for
// all. The scan's account becomes that of the whole input, and on the root its sources, oddities
// and ids do too.
Selection select_jointly(Scan& scan, Spread spread, const WordFilter& filter,
                         const Communicator& comm);

// The other ranks' are empty, and become the same as the root's.
void broadcast_from_root(Vocabulary& vocabulary, const Communicator& comm);
template <class T>
void broadcast_from_root(std::vector<T>& items, const Communicator& comm) {
  const std::string message = comm.broadcast(Writer().list(items).take());
  items = Reader(message).vector<T>();
}

}  // namespace firth
