#include "firth/group.h"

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

std::optional<std::size_t> from_environment(const char* name) {
  const char* const text = std::getenv(name);
  return text == nullptr ? std::nullopt : parse_number<std::size_t>(text);
}

}  // namespace

std::optional<std::size_t> launcher_rank() {
  for (const auto& [rank, size] :
       {std::pair("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
        std::pair("PMI_RANK", "PMI_SIZE"), std::pair("PMIX_RANK", "SLURM_STEP_NUM_TASKS")}) {
    if (!from_environment(rank) || !from_environment(size)) continue;
    return from_environment(size) > 1 ? from_environment(rank) : std::nullopt;
  }
  return std::nullopt;
}

Group::Group()
    : transport_(std::make_shared<ThreadTransport>(0, 1, std::weak_ptr<ThreadTransport::Ranks>())) {
}

Group Group::world() {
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
