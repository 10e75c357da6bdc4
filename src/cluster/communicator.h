// Point-to-point messages and collectives, like an MPI communicator. Every rank makes its
// communicators in the same order, and one thread at a time uses each. A call that waits throws if
// another rank has failed.
#pragma once

#include <functional>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include "cluster/message.h"
#include "cluster/transport.h"
#include "firth/group.h"

namespace firth {

class Communicator {
 public:
  explicit Communicator(const Group& group, PollInterval interval = {})
      : transport_(group.transport_), tag_(transport_->new_tag()), interval_(std::move(interval)) {}

  std::size_t rank() const { return transport_->rank(); }
  std::size_t size() const { return transport_->size(); }
  bool is_root() const { return rank() == 0; }
  Transport& transport() const { return *transport_; }

  void send(std::size_t to, std::string message) const;
  std::string receive(std::size_t from) const { return transport_->receive(from, tag_, interval_); }
  bool has_message() const { return transport_->has_message(tag_); }

  // The rest are collectives, which all ranks call together.

  // Sends one message to each rank, and returns one from each.
  std::vector<std::string> all_to_all(std::vector<std::string> messages) const;
  std::vector<std::string> all_to_all(std::vector<Writer>& writers) const;
  // Returns the message of the rank `from`.
  std::string broadcast(std::string message, std::size_t from = 0) const;
  // Replaces each number by its sum over the ranks, which is the same to the bit on all.
  void all_reduce(std::span<float> numbers) const;
  // The root visits the message of each other rank, in order, and holds one at a time.
  void gather(const std::function<std::string()>& make,
              const std::function<void(Reader)>& visit) const;

  // The rest use MPI's own collectives, so only one thread of a rank may be in them at a time.

  template <class T>
  std::vector<T> all_gather(const T& value) const {
    const std::string all = transport_->all_gather(tag_, Writer().value(value).take());
    Reader message(all);
    std::vector<T> values;
    while (values.size() < size()) values.push_back(message.value<T>());
    return values;
  }

  // Replaces each count by its sum over the ranks.
  void all_reduce(std::span<std::uint64_t> counts) const { transport_->all_reduce(tag_, counts); }
  bool any(bool vote) const { return all_reduce_sum<std::size_t>(vote ? 1 : 0) > 0; }

  // What is not an integer is summed in the order of the ranks, so that all get the same bits,
  // which MPI does not promise.
  template <class T>
  T all_reduce_sum(const T& value) const {
    if constexpr (std::is_integral_v<T>) {
      auto sum = static_cast<std::uint64_t>(value);
      all_reduce(std::span(&sum, 1));
      return static_cast<T>(sum);
    } else {
      T total{};
      for (const T& each : all_gather(value)) total += each;
      return total;
    }
  }

  // The sum of `value` over the ranks before this one, as `MPI_Exscan`; 0 on the root.
  std::uint64_t exclusive_scan(std::uint64_t value) const {
    const std::vector<std::uint64_t> all = all_gather(value);
    return std::reduce(all.begin(), all.begin() + rank());
  }

 private:
  std::shared_ptr<Transport> transport_;
  Tag tag_;
  PollInterval interval_;
};

// The cores that this process may use, divided among the ranks that may use the same ones.
std::size_t cores_of_rank(const Communicator& comm);

}  // namespace firth
