// All of Firth's MPI: sends, receives and collectives that never block, so that a wait can always
// be given up.
#include <mpi.h>

#include <cstring>
#include <list>
#include <utility>

#include "base/fail.h"
#include "base/hash.h"
#include "cluster/launcher.h"

namespace firth {
namespace {

constexpr std::size_t kPieceBytes = std::size_t{1} << 30;  // MPI's counts are `int`.

// MPI may have as few as 32,768 tags, so its tag says only this. Firth's tag is the last 8 bytes of
// the message.
enum Piece : std::uint8_t { kLast, kNotLast, kFailureNotice };

struct World {
  MPI_Comm ranks = MPI_COMM_NULL;
  int rank = 0;
  int size = 0;
  bool finalises = false;
};

World join_world() {
  World world;
  int initialised = 0;
  int level = 0;
  MPI_Initialized(&initialised);
  world.finalises = initialised == 0;
  if (world.finalises) MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &level);
  MPI_Query_thread(&level);
  if (level < MPI_THREAD_SERIALIZED) fail<Error>("Firth needs MPI_THREAD_SERIALIZED or more");
  MPI_Comm_dup(MPI_COMM_WORLD, &world.ranks);
  MPI_Comm_rank(world.ranks, &world.rank);
  MPI_Comm_size(world.ranks, &world.size);
  if (world.size == 1) {
    fail<Error>(
        "the launcher's ranks did not find each other; use the mpirun of the MPI that Firth "
        "was built with, or srun --mpi=pmix");
  }
  return world;
}

class MpiTransport final : public Transport {
 public:
  explicit MpiTransport(World world)
      : Transport(world.rank, world.size, true),
        world_(world),
        incoming_(world.size),
        joined_(world.size) {}

  // MPI_Finalize needs every message received, and a rank's departure is its last. Ending without
  // that call tells the launcher that the job has failed.
  ~MpiTransport() override {
    if (!world_.finalises || has_failed()) return;
    announce_departure();
    if (await_departures()) MPI_Finalize();
  }

  std::string all_gather(Tag /*tag*/, const std::string& own) override {
    std::unique_lock lock(mpi_mutex_);
    begin_collective(size() * own.size());
    own.copy(&collective_bytes_[rank() * own.size()], own.size());
    MPI_Iallgather(MPI_IN_PLACE, 0, MPI_BYTE, collective_bytes_.data(),
                   static_cast<int>(own.size()), MPI_BYTE, world_.ranks, &collective_);
    lock.unlock();
    finish_collective(own.size() * (size() - 1), collective_done_);
    return collective_bytes_;
  }

  void all_reduce(Tag /*tag*/, std::span<std::uint64_t> numbers) override {
    std::unique_lock lock(mpi_mutex_);
    begin_collective(numbers.size_bytes());
    std::memcpy(collective_bytes_.data(), numbers.data(), numbers.size_bytes());
    MPI_Iallreduce(MPI_IN_PLACE, collective_bytes_.data(), static_cast<int>(numbers.size()),
                   MPI_UINT64_T, MPI_SUM, world_.ranks, &collective_);
    lock.unlock();
    finish_collective(2 * numbers.size_bytes(), collective_done_);
    std::memcpy(numbers.data(), collective_bytes_.data(), numbers.size_bytes());
  }

 private:
  struct Outgoing {
    std::shared_ptr<std::string> message;
    MPI_Request request = MPI_REQUEST_NULL;
  };
  struct Incoming {
    bool last;
    std::string piece;
    MPI_Request request = MPI_REQUEST_NULL;
  };

  // A collective cannot be cancelled. One that a failure has left open keeps its buffer.
  void begin_collective(std::size_t bytes) {
    if (collective_ != MPI_REQUEST_NULL) fail<Error>("this group of ranks has failed");
    collective_bytes_.resize(bytes);
    collective_done_ = false;
  }

  void transmit(std::size_t to, Tag tag, std::string message) override {
    if (tag != kFailure) message += bytes_of(std::span(&tag, 1));
    const Piece last = tag == kFailure ? kFailureNotice : kLast;
    const auto whole = std::make_shared<std::string>(std::move(message));
    const std::scoped_lock lock(mpi_mutex_);
    std::size_t at = 0;
    do {
      const std::string_view piece = std::string_view(*whole).substr(at, kPieceBytes);
      at += piece.size();
      outgoing_.push_back({whole});
      MPI_Isend(piece.data(), static_cast<int>(piece.size()), MPI_BYTE, static_cast<int>(to),
                at < whole->size() ? kNotLast : last, world_.ranks, &outgoing_.back().request);
    } while (at < whole->size());
  }

  bool progress() override {
    const std::scoped_lock lock(mpi_mutex_);
    // A probe that finds nothing may itself fetch a message, so it takes two to be sure.
    for (int misses = 0; misses < 2;) misses = begin_receiving() ? 0 : misses + 1;
    test_requests();
    for (std::size_t from = 0; from < size(); ++from) {
      for (auto& queue = incoming_[from];
           !queue.empty() && queue.front().request == MPI_REQUEST_NULL; queue.pop_front()) {
        std::string& message = joined_[from];
        message = message.empty() ? std::move(queue.front().piece)
                                  : std::move(message) + queue.front().piece;
        if (!queue.front().last) continue;
        Tag tag = 0;
        std::memcpy(&tag, &message[message.size() - sizeof tag], sizeof tag);
        message.resize(message.size() - sizeof tag);
        deliver(from, tag, std::exchange(message, {}));
      }
    }
    outgoing_.remove_if([](const Outgoing& each) { return each.request == MPI_REQUEST_NULL; });
    if (collective_ == MPI_REQUEST_NULL) collective_done_ = true;
    return outgoing_.empty();
  }

  // Makes the finished requests null. It is one call, since each call polls every connection.
  void test_requests() {
    std::vector<MPI_Request*> places = {&collective_};
    for (Outgoing& each : outgoing_) places.push_back(&each.request);
    for (auto& queue : incoming_) {
      for (Incoming& each : queue) places.push_back(&each.request);
    }
    std::vector<MPI_Request> requests;
    requests.reserve(places.size());
    for (const MPI_Request* place : places) requests.push_back(*place);
    std::vector<int> indices(places.size());
    int finished = 0;
    MPI_Testsome(static_cast<int>(requests.size()), requests.data(), &finished, indices.data(),
                 MPI_STATUSES_IGNORE);
    for (std::size_t i = 0; i < places.size(); ++i) *places[i] = requests[i];
  }

  bool begin_receiving() {
    int found = 0;
    MPI_Message handle = MPI_MESSAGE_NULL;
    MPI_Status status;
    MPI_Improbe(MPI_ANY_SOURCE, MPI_ANY_TAG, world_.ranks, &found, &handle, &status);
    if (found == 0) return false;
    int bytes = 0;
    MPI_Get_count(&status, MPI_BYTE, &bytes);
    std::string piece(bytes, '\0');
    // A failure must not queue behind a message that its sender will never finish.
    if (status.MPI_TAG == kFailureNotice) {
      MPI_Mrecv(piece.data(), bytes, MPI_BYTE, &handle, MPI_STATUS_IGNORE);
      deliver(status.MPI_SOURCE, kFailure, std::move(piece));
      return true;
    }
    auto& queue = incoming_[status.MPI_SOURCE];
    queue.push_back({status.MPI_TAG == kLast, std::move(piece)});
    MPI_Imrecv(queue.back().piece.data(), bytes, MPI_BYTE, &handle, &queue.back().request);
    return true;
  }

  World world_;
  std::mutex mpi_mutex_;
  std::list<Outgoing> outgoing_;
  std::vector<std::list<Incoming>> incoming_;  // By source.
  std::vector<std::string> joined_;
  MPI_Request collective_ = MPI_REQUEST_NULL;
  std::string collective_bytes_;
  std::atomic<bool> collective_done_ = true;
};

}  // namespace

std::shared_ptr<Transport> connect_ranks() {
  auto transport = std::make_shared<MpiTransport>(join_world());
  // MPI connects two ranks at their first message, which a failing rank could not wait for.
  const Tag hello = transport->new_tag();
  for (std::size_t to = 0; to < transport->size(); ++to) transport->send(to, hello, "");
  for (std::size_t from = 0; from < transport->size(); ++from) transport->receive(from, hello);
  transport->finish_sending();
  return transport;
}

}  // namespace firth
