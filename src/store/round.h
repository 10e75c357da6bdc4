// One round of the store, which all ranks run together. It is four all-to-all exchanges:
//
//   1. to the homes: rows evicted, rows wanted, replicas due to be merged, and queued requests;
//   2. to the holders: recalls of the rows that are to be merged or to move;
//   3. to the homes: the changes to those rows;
//   4. to the holders, old and new: the rows; and the results of pulls.
//
// Only three short steps use the caches, and the rank's workers pause for those. They go on
// training while messages travel and while the homes merge.
#pragma once

#include <span>

#include "cluster/communicator.h"
#include "store/cache.h"
#include "store/home.h"
#include "store/request_queue.h"

namespace firth {

// One rank's part of a table.
struct TablePart {
  TablePart(const TableOptions& options, const Communicator& comm, const MergeSchedule& schedule)
      : cache(options, Layout(comm.size()), schedule),
        home(options, Layout(comm.size()), comm.rank(), schedule),
        requests(options.width, Layout(comm.size())) {}

  Cache cache;
  Home home;
  RequestQueue requests;
};

// The collective call that a rank is blocked in.
enum class Sync : std::uint8_t { kNone, kBarrier, kFlush };

// What each rank tells all the others as a round starts.
struct RankStatus {
  Sync sync = Sync::kNone;
  std::uint64_t ticks = 0;        // Of its workers together, since the last round.
  std::uint64_t dirty_bytes = 0;  // At a flush: how much it has to send.
};

// Its steps are called once each, in this order.
class Round {
 public:
  Round(std::span<TablePart> tables, const Communicator& comm, Slice slice)
      : tables_(tables), comm_(comm), slice_(slice), writers_(comm.size()) {}

  void write_requests(RankStatus own);  // Workers are paused.
  // Returns the sums over the ranks, and the collective call that all have reached, if any.
  RankStatus exchange_requests();
  void answer_recalls();  // Workers are paused.
  void merge(Traffic& traffic);
  void read_rows();  // Workers are paused.

 private:
  template <class Read>
  void read_each(const std::vector<std::string>& messages, const Read& read);

  std::span<TablePart> tables_;
  const Communicator& comm_;
  Slice slice_;
  std::vector<Writer> writers_;
  std::vector<std::string> requests_;  // The homes point into these until they have merged.
  std::vector<std::string> from_homes_;
};

}  // namespace firth
