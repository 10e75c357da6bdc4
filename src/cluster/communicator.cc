#include "cluster/communicator.h"

#include <algorithm>
#include <bit>

#include "base/workers.h"

namespace firth {

void Communicator::send(std::size_t to, std::string message) const {
  transport_->send(to, tag_, std::move(message));
  transport_->finish_sending(interval_);
}

std::vector<std::string> Communicator::all_to_all(std::vector<std::string> messages) const {
  for (std::size_t step = 1; step <= size(); ++step) {  // Not all to the same rank first.
    const std::size_t to = (rank() + step) % size();
    transport_->send(to, tag_, std::move(messages[to]));
  }
  for (std::size_t from = 0; from < size(); ++from) messages[from] = receive(from);
  transport_->finish_sending(interval_);
  return messages;
}

std::vector<std::string> Communicator::all_to_all(std::vector<Writer>& writers) const {
  std::vector<std::string> messages(size());
  std::ranges::transform(writers, messages.begin(), &Writer::take);
  return all_to_all(std::move(messages));
}

// A binomial tree. With ranks numbered from the source, the parent of a rank is its number without
// the highest bit.
std::string Communicator::broadcast(std::string message, std::size_t from) const {
  const std::size_t place = (rank() + size() - from) % size();
  const std::size_t highest = std::bit_floor(place);
  if (place > 0) message = receive((from + place - highest) % size());
  for (std::size_t bit = place == 0 ? 1 : 2 * highest; place + bit < size(); bit *= 2)
    send((from + place + bit) % size(), message);
  return message;
}

// A reduction up a binomial tree and a broadcast down it. Ranks 0 and 1 swap their partial sums,
// which saves a step.
void Communicator::all_reduce(std::span<float> numbers) const {
  const auto own = [&] { return std::string(bytes_of(numbers)); };
  const auto take = [&](std::size_t from, bool add) {
    const std::string message = receive(from);
    if (message.size() != numbers.size_bytes()) fail_out_of_step();
    const auto* const theirs = reinterpret_cast<const float*>(message.data());
    for (std::size_t i = 0; i < numbers.size(); ++i)
      numbers[i] = add ? numbers[i] + theirs[i] : theirs[i];
  };
  if (size() == 1) return;
  const std::size_t highest = std::bit_floor(rank());
  const std::size_t first_child = rank() < 2 ? 2 : 2 * highest;
  for (std::size_t bit = std::bit_floor(size()); bit >= first_child; bit /= 2) {
    if (rank() + bit < size()) take(rank() + bit, true);
  }
  const std::size_t partner = rank() < 2 ? 1 - rank() : rank() - highest;
  transport_->send(partner, tag_, own());
  take(partner, rank() < 2);
  for (std::size_t bit = first_child; rank() + bit < size(); bit *= 2)
    transport_->send(rank() + bit, tag_, own());
  transport_->finish_sending(interval_);
}

void Communicator::gather(const std::function<std::string()>& make,
                          const std::function<void(Reader)>& visit) const {
  if (!is_root()) {
    std::string message = make();
    receive(0);
    send(0, std::move(message));
    return;
  }
  for (std::size_t from = 1; from < size(); ++from) {
    send(from, "");
    const std::string message = receive(from);
    visit(Reader(message));
  }
}

std::size_t cores_of_rank(const Communicator& comm) {
  const std::uint64_t own = hash(host_and_affinity());
  return std::max<std::size_t>(1,
                               available_cores() / std::ranges::count(comm.all_gather(own), own));
}

}  // namespace firth
