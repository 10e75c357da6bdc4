// Tagged messages between ranks, over MPI or between threads. A rank's threads may share it.
//
// No wait outlasts the rank that it waits for: a rank that fails or ends sends a notice first, and
// the launcher ends a job whose rank was killed.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace firth {

// Messages with one tag from one rank arrive in order.
using Tag = std::uint64_t;

// How long a waiting thread sleeps between two polls of the network. Without one, or while it gives
// 0, the thread spins at first, which is quickest but takes a core.
using PollInterval = std::function<double()>;

class Transport {
 public:
  static constexpr Tag kFailure = 0;
  static constexpr Tag kDeparture = 1;

  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  virtual ~Transport() = default;

  std::size_t rank() const { return rank_; }
  std::size_t size() const { return departed_.size(); }
  std::uint64_t bytes_sent() const { return bytes_sent_; }
  Tag new_tag() { return ++last_tag_; }

  void send(std::size_t to, Tag tag, std::string message);
  // Waits until every send is complete.
  void finish_sending(const PollInterval& interval = {});
  std::string receive(std::size_t from, Tag tag, const PollInterval& interval = {});
  bool has_message(Tag tag);
  // These two throw what another rank failed with; the second also if any rank has ended.
  void check();
  void check_all_present();

  // Collectives of a fixed size, which one thread of a rank calls at a time. MPI has its own.
  virtual std::string all_gather(Tag tag, const std::string& own);  // Joined in the ranks' order.
  virtual void all_reduce(Tag tag, std::span<std::uint64_t> numbers);  // Sums.

  void announce_failure(const std::exception_ptr& error);
  void announce_departure();

 protected:
  // A transport that `polls` receives only while `progress` is being called, as MPI does.
  Transport(std::size_t rank, std::size_t size, bool polls)
      : rank_(rank), polls_(polls), departed_(size) {}

  virtual void transmit(std::size_t to, Tag tag, std::string message) = 0;
  // Advances sends and receives. Returns whether every send is complete.
  virtual bool progress() { return true; }

  void deliver(std::size_t from, Tag tag, std::string message);
  bool has_failed();
  // Waits for a collective to which this rank gave `bytes`. `progress` sets `done`.
  void finish_collective(std::size_t bytes, const std::atomic<bool>& done);
  // Waits until every rank has announced its departure, or one has failed. Returns whether all
  // left.
  bool await_departures();

 private:
  // Calls `done`, under the lock and with the result of `progress`, until it is true.
  void wait_until(const std::function<bool(bool)>& done, const PollInterval& interval = {});
  void throw_failure() const;
  void throw_if_departed(std::size_t other) const;
  void announce(Tag tag, const std::string& notice);

  std::size_t rank_;
  bool polls_;
  std::atomic<std::uint64_t> bytes_sent_ = 0;
  std::atomic<Tag> last_tag_ = kDeparture;

  std::mutex mutex_;
  std::condition_variable arrived_;
  std::map<std::pair<Tag, std::size_t>, std::deque<std::string>> inboxes_;  // None is empty.
  std::uint64_t collectives_ = 0;  // That this rank has finished.
  // For each rank that has ended, how many it had finished.
  std::vector<std::optional<std::uint64_t>> departed_;
  std::optional<std::string> failure_;  // A letter for the kind of error, and the message.
};

}  // namespace firth
