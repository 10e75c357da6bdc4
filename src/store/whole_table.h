// For code that runs only in one process, and so need not name the rows that it uses.
#pragma once

#include "firth/store.h"

namespace firth {

// The store must have one rank. Any lease then gives the table's own memory, so the row of key k is
// `lease[k]`.
inline Lease lease_whole_table(Worker& worker, std::size_t table) {
  return worker.lease(table, {});
}

}  // namespace firth
