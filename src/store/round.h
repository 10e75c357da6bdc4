// A round of the store, which all ranks run together while nobody uses a row. It is four exchanges:
//
//   1. to the homes: rows given back, rows wanted, replicas due to be merged, and queued requests;
//   2. to the holders: recalls of the rows that are to be merged or to move;
//   3. to the homes: the changes to those rows;
//   4. to the holders, old and new: the rows; and the results of pulls.
#pragma once

#include <span>

#include "cluster/communicator.h"
#include "store/cache.h"
#include "store/home.h"
#include "store/request_queue.h"

namespace firth {

// One rank's part of a table.
struct TablePart {
  TablePart(const TableOptions& options, const Communicator& comm, Policy policy)
      : cache(options, Layout(comm.size()), policy),
        home(options, Layout(comm.size()), comm.rank(), policy),
        requests(options.width, Layout(comm.size())) {}

  Cache cache;
  Home home;
  RequestQueue requests;
};

// The collective call that a rank is blocked in.
enum class Sync : std::uint8_t { kNone, kBarrier, kFlush };

// Returns the collective call that all ranks have now reached, if any. With `flush`, merges every
// changed row.
Sync run_round(std::span<TablePart> tables, const Communicator& comm, Sync own, bool flush,
               Traffic& traffic);

}  // namespace firth
