// The processes that mpirun or srun started.
#pragma once

#include <memory>
#include <optional>

#include "cluster/transport.h"

namespace firth {

// This process's rank, if a launcher started it as one of several. It does not initialise MPI.
std::optional<std::size_t> launcher_rank();

// Its task number, if srun started it as one of several that cannot find each other.
std::optional<std::size_t> task_without_pmi();

// Defined by one of the files in mpi/, which CMake chooses.
std::shared_ptr<Transport> connect_ranks();

}  // namespace firth
