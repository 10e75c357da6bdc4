#include "base/workers.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "base/interruption.h"
#include "base/matrix.h"

namespace firth {

void run_workers(std::size_t count, const Work& work, const std::function<bool()>& keep_going) {
  Interruption::point();
  std::stop_source stop;
  std::mutex mutex;
  std::condition_variable changed;
  std::size_t finished = 0;
  std::exception_ptr first_error;

  const auto guarded = [&](const auto& action) {
    try {
      action();
    } catch (...) {
      stop.request_stop();
      const std::scoped_lock lock(mutex);
      if (!first_error) first_error = std::current_exception();
    }
  };
  const auto all_finish_soon = [&] {
    std::unique_lock lock(mutex);
    return changed.wait_for(lock, std::chrono::milliseconds(100),
                            [&] { return finished == count; });
  };

  std::vector<std::jthread> threads;
  guarded([&] {
    for (std::size_t worker = 0; worker < count; ++worker) {
      threads.emplace_back([&, worker] {
        guarded([&] { work(worker, stop.get_token()); });
        const std::scoped_lock lock(mutex);
        ++finished;
        changed.notify_one();
      });
    }
    while (!all_finish_soon()) {
      Interruption::point();
      if (keep_going && !keep_going()) stop.request_stop();
    }
  });
  threads.clear();
  if (first_error) std::rethrow_exception(first_error);
}

void for_each_index(std::size_t size, std::size_t threads,
                    const std::function<void(std::size_t)>& visit) {
  if (size == 1) {  // Starting a thread would take longer than many a single job.
    visit(0);
    return;
  }
  std::atomic<std::size_t> next = 0;
  run_workers(std::min(size, threads), [&](std::size_t, const std::stop_token& failed) {
    for (std::size_t index = next++; index < size && !failed.stop_requested(); index = next++)
      visit(index);
  });
}

bool Barrier::wait(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const std::size_t opens_at = round_up(++arrivals_, workers_);
  if (arrivals_ == opens_at) {
    completion_();
    opened_.notify_all();
  }
  return opened_.wait(lock, stop, [&] { return arrivals_ >= opens_at; });
}

}  // namespace firth
