// The ranks that do one job together: the processes that an MPI launcher started, threads of one
// process, or one rank alone. Every rank makes the same calls that take the group, in one order.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace firth {

class Transport;

// Copies are the same rank of the same group.
class Group {
 public:
  explicit Group();  // One rank alone.

  // The processes started by mpirun or srun. Without a launcher, one rank alone, and MPI is never
  // initialised. MPI is finalised when the process ends, unless the program initialised it itself.
  // A program that makes MPI calls of its own while a store lives needs MPI_THREAD_MULTIPLE.
  // Throws under an srun without PMI, whose tasks cannot find each other.
  static Group world();

  // Calls `work` on one thread for each rank, and waits for them. Throws the first failure.
  static void run_as_threads(std::size_t ranks, const std::function<void(const Group&)>& work);

  std::size_t rank() const;
  std::size_t size() const;

  // Calls `work`. If that throws, every other rank throws too, in place of waiting for this one,
  // with a message that starts "rank N: ". The group is then of no further use.
  void together(const std::function<void()>& work) const;

 private:
  friend class Communicator;
  explicit Group(std::shared_ptr<Transport> transport) : transport_(std::move(transport)) {}

  std::shared_ptr<Transport> transport_;
};

}  // namespace firth
