// Shuffles records of ids that may not fit in memory, across all ranks. Each record goes to a
// random pile, on a random rank, and each pile is then small enough to be shuffled in memory.
#pragma once

#include "base/random.h"
#include "cluster/communicator.h"
#include "io/encoded_text.h"

namespace firth {

class RecordShuffle {
 public:
  // `ids` is about how many all the ranks will add. All ranks make it together.
  RecordShuffle(std::uint64_t ids, std::uint64_t seed, const Path& scratch,
                const Communicator& comm, std::uint64_t pile_ids = 1 << 22);

  // The record ends with `kEndOfRecord`.
  void add(std::span<const Id> record);
  // Visits the records that have fallen to this rank. All ranks call it.
  void finish(const std::function<void(std::span<const Id>)>& visit);

 private:
  void exchange();
  void spool(std::span<const Id> ids, std::vector<Range>& pile);

  const Communicator& comm_;
  Random random_;
  File spool_;
  std::uint64_t spooled_ = 0;
  std::vector<std::vector<Range>> piles_;  // This rank's, as stretches of the spool.
  std::vector<std::vector<Id>> waiting_;   // For each pile of each rank.
  std::uint64_t waiting_ids_ = 0;
  std::uint64_t pile_ids_;
};

}  // namespace firth
