// Running one job on several threads, while the calling thread stays free to report and cancel.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <stop_token>

#include "platform/machine.h"

namespace firth {

inline std::size_t thread_count(std::optional<std::int64_t> asked) {
  return asked ? static_cast<std::size_t>(*asked) : available_cores();
}

using Work = std::function<void(std::size_t worker, const std::stop_token& stop)>;

// Runs `work` on `count` threads and waits for them all. Meanwhile it calls `keep_going` every
// tenth of a second. A false from that, or an exception anywhere, requests a stop; the first
// exception is thrown again here.
void run_workers(std::size_t count, const Work& work, const std::function<bool()>& keep_going = {});

// Calls `visit` once for each index below `size`, in no order.
void for_each_index(std::size_t size, std::size_t threads,
                    const std::function<void(std::size_t)>& visit);

// Unlike `std::barrier`, it lets its workers go when one of them has failed and will never arrive.
class Barrier {
 public:
  // The last to arrive runs `completion` while the others wait.
  Barrier(std::size_t workers, std::function<void()> completion)
      : workers_(workers), completion_(std::move(completion)) {}

  // False if a stop came first.
  bool wait(const std::stop_token& stop);

 private:
  std::size_t workers_;
  std::function<void()> completion_;
  std::mutex mutex_;
  std::condition_variable_any opened_;
  std::size_t arrivals_ = 0;
};

}  // namespace firth
