#include "firth/group.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <thread>

#include "base/fail.h"
#include "base/parse.h"
#include "cluster/launcher.h"

namespace firth {
namespace {

class ThreadTransport final : public Transport {
 public:
  using Ranks = std::vector<std::shared_ptr<ThreadTransport>>;

  ThreadTransport(std::size_t rank, std::size_t size, std::weak_ptr<Ranks> ranks)
      : Transport(rank, size, false), ranks_(std::move(ranks)) {}

 private:
  void transmit(std::size_t to, Tag tag, std::string message) override {
    if (const auto ranks = ranks_.lock()) (*ranks)[to]->deliver(rank(), tag, std::move(message));
  }

  std::weak_ptr<Ranks> ranks_;
};

struct LauncherVariables {
  const char* rank;
  const char* size;
};
// Of Open MPI's mpirun; of MPICH's, and srun --mpi=pmi2; and of srun --mpi=pmix.
constexpr std::array<LauncherVariables, 3> kLaunchers = {
    {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
     {"PMI_RANK", "PMI_SIZE"},
     {"PMIX_RANK", "SLURM_STEP_NUM_TASKS"}}};

std::optional<std::size_t> from_environment(const char* name) {
  const char* const text = std::getenv(name);
  return text == nullptr ? std::nullopt : parse_number<std::size_t>(text);
}

}  // namespace

std::optional<std::size_t> launcher_rank() {
  for (const auto& [rank, size] : kLaunchers) {
    if (!from_environment(rank) || !from_environment(size)) continue;
    return from_environment(size) > 1 ? from_environment(rank) : std::nullopt;
  }
  return std::nullopt;
}

std::optional<std::size_t> task_without_pmi() {
  const auto is_set = [](const char* name) { return std::getenv(name) != nullptr; };
  if (from_environment("SLURM_STEP_NUM_TASKS").value_or(1) == 1 ||
      std::ranges::any_of(kLaunchers, is_set, &LauncherVariables::rank))
    return std::nullopt;
  return from_environment("SLURM_PROCID");
}

Group::Group()
    : transport_(std::make_shared<ThreadTransport>(0, 1, std::weak_ptr<ThreadTransport::Ranks>())) {
}

Group Group::world() {
  if (task_without_pmi()) {  // Each would train a model of its own, and write it over the others'.
    fail<Error>(
        "srun started these tasks without PMI, so they cannot train one model together; use srun "
        "--mpi=pmix, or unset SLURM_STEP_NUM_TASKS if each task is to work on its own");
  }
  static const Group kWorld = launcher_rank() ? Group(connect_ranks()) : Group();
  return kWorld;
}

void Group::run_as_threads(std::size_t ranks, const std::function<void(const Group&)>& work) {
  if (ranks == 0) fail<OptionError>("a group needs at least one rank");
  const auto transports = std::make_shared<ThreadTransport::Ranks>();
  for (std::size_t rank = 0; rank < ranks; ++rank)
    transports->push_back(std::make_shared<ThreadTransport>(rank, ranks, transports));

  std::once_flag failed;
  std::exception_ptr first_error;
  const auto fail_as = [&](Transport& transport) {
    std::call_once(failed, [&] { first_error = std::current_exception(); });
    transport.announce_failure(std::current_exception());
  };
  std::vector<std::jthread> threads;
  for (const auto& transport : *transports) {
    try {
      threads.emplace_back([&, transport] {
        try {
          work(Group(transport));
          transport->announce_departure();
        } catch (...) {
          fail_as(*transport);
        }
      });
    } catch (...) {
      fail_as(*transport);
    }
  }
  threads.clear();
  if (first_error) std::rethrow_exception(first_error);
}

std::size_t Group::rank() const { return transport_->rank(); }
std::size_t Group::size() const { return transport_->size(); }

void Group::together(const std::function<void()>& work) const try { work(); } catch (...) {
  transport_->announce_failure(std::current_exception());
  throw;
}

}  // namespace firth
