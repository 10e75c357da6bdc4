// A parallel loop whose items begin and end in order, like OpenMP's `ordered`. Threads take items
// one at a time, work on them side by side, and hand the results on in the order of taking. What
// is handed on, and which error is thrown, are therefore the same as on one thread.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <stop_token>

namespace firth {

using InOrder = std::function<void()>;

// One thread's handle on the loop.
class OrderedLoop {
 public:
  // Runs `work` on each thread. It must take an item and hand it on, again and again, until
  // either returns false. An exception waits until all earlier items have been handed on. Meanwhile
  // the calling thread calls `watch` every tenth of a second, which stops the loop by throwing.
  static void run(std::size_t threads, const std::function<void(OrderedLoop&)>& work,
                  const std::function<void()>& watch = {});

  // Calls `next` while no other thread does. False if that finds no item, or the loop is over.
  bool take(const std::function<bool()>& next);
  // Calls `add` once all earlier items have been handed on. False if the loop is over instead.
  bool hand_on(const InOrder& add);
  // The same for an `add` that owns its item. Rather than wait, it may leave the call to the thread
  // that hands on the item before.
  bool hand_on_later(InOrder add);
  // Makes the item that is being handed on the last. Later items are dropped, with their errors.
  void end() { ends_ = true; }

 private:
  struct Shared;
  OrderedLoop(Shared& shared, std::stop_token stop) : shared_(shared), stop_(std::move(stop)) {}
  bool wait_for_turn();

  Shared& shared_;
  std::stop_token stop_;
  std::optional<std::uint64_t> turn_;  // Of the item that this thread holds.
  bool ends_ = false;
};

// Calls `prepare` for each index below `size`, and what those calls return in order of the index.
void for_each_in_order(std::size_t size, std::size_t threads,
                       const std::function<InOrder(std::size_t)>& prepare);

}  // namespace firth
