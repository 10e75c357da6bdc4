#include "base/ordered_loop.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <map>
#include <mutex>
#include <utility>

#include "base/fail.h"
#include "base/interruption.h"
#include "base/workers.h"

namespace firth {

struct OrderedLoop::Shared {
  std::mutex taking;
  std::uint64_t taken = 0;
  std::atomic<bool> exhausted = false;  // No further item may be taken.

  std::mutex handing_on;
  std::condition_variable_any turn_changed;
  std::uint64_t handed_on = 0;
  std::map<std::uint64_t, InOrder> parked;  // By turn.
  std::size_t most_parked = 0;
  std::atomic<bool> ended = false;
};

void OrderedLoop::run(std::size_t threads, const std::function<void(OrderedLoop&)>& work,
                      const std::function<void()>& watch) {
  Shared shared;
  shared.most_parked = 2 * threads;
  const auto on_thread = [&](std::size_t, const std::stop_token& stop) {
    // A thread that waits for a silent pipe must stop too.
    const Interruption over([&] {
      if (stop.stop_requested() || shared.ended) fail<Interrupted>("the loop is over");
    });
    OrderedLoop loop(shared, stop);
    try {
      work(loop);
    } catch (...) {
      shared.exhausted = true;
      if (loop.turn_ ? loop.wait_for_turn() : !stop.stop_requested()) throw;
    }
  };
  run_workers(threads, on_thread, [&] {
    if (watch) watch();
    return true;
  });
}

// Neither this nor `hand_on` is inlined, so that a profile shows what runs one thread at a time.
[[gnu::noinline]] bool OrderedLoop::take(const std::function<bool()>& next) {
  const std::scoped_lock lock(shared_.taking);
  if (shared_.exhausted || shared_.ended || stop_.stop_requested()) return false;
  turn_ = shared_.taken++;
  try {
    if (next()) return true;
  } catch (...) {
    shared_.exhausted = true;  // Before another thread can read on.
    throw;
  }
  shared_.exhausted = true;
  return false;
}

[[gnu::noinline]] bool OrderedLoop::hand_on(const InOrder& add) {
  if (!wait_for_turn()) return false;
  add();
  for (;;) {
    std::unique_lock lock(shared_.handing_on);
    shared_.ended = ends_;
    const auto next = shared_.parked.extract(++shared_.handed_on);
    if (ends_ || next.empty()) break;
    turn_ = next.key();
    lock.unlock();
    next.mapped()();
  }
  turn_.reset();
  shared_.turn_changed.notify_all();
  return true;
}

bool OrderedLoop::hand_on_later(InOrder add) {
  std::unique_lock lock(shared_.handing_on);
  if (shared_.handed_on == turn_ || shared_.parked.size() == shared_.most_parked) {
    lock.unlock();
    return hand_on(add);
  }
  shared_.parked.emplace(std::exchange(turn_, std::nullopt).value(), std::move(add));
  return true;
}

bool OrderedLoop::wait_for_turn() {
  std::unique_lock lock(shared_.handing_on);
  shared_.turn_changed.wait(lock, stop_,
                            [&] { return shared_.handed_on == turn_ || shared_.ended; });
  return !shared_.ended && !stop_.stop_requested();
}

void for_each_in_order(std::size_t size, std::size_t threads,
                       const std::function<InOrder(std::size_t)>& prepare) {
  if (std::min(size, threads) <= 1) {
    for (std::size_t index = 0; index < size; ++index) {
      Interruption::point();
      prepare(index)();
    }
    return;
  }
  std::size_t next = 0;
  OrderedLoop::run(std::min(size, threads), [&](OrderedLoop& loop) {
    for (std::size_t index = 0; loop.take([&] { return (index = next++) < size; });) {
      if (!loop.hand_on_later(prepare(index))) return;
    }
  });
}

}  // namespace firth
