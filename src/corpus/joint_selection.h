// One vocabulary from the words that each rank has counted in its part of the input.
#pragma once

#include "cluster/channel.h"
#include "corpus/scan.h"
#include "corpus/word_filter.h"

namespace firth {

// The root merges the counts in the order of the ranks, which is that of the input, and chooses for
// all. The scan's account becomes that of the whole input, and on the root its sources, oddities
// and ids do too.
Selection select_jointly(Scan& scan, Spread spread, const WordFilter& filter,
                         const Channel& channel);

// The other ranks' are empty, and become the same as the root's.
void share_from_root(Vocabulary& vocabulary, const Channel& channel);
template <class T>
void share_from_root(std::vector<T>& items, const Channel& channel) {
  const std::string message = channel.broadcast(Writer().list(items).take());
  items = Reader(message).vector<T>();
}

}  // namespace firth
