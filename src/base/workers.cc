#include "base/workers.h"

#include <sched.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <fstream>
#include <mutex>
#include <thread>
#include <vector>

#include "base/matrix.h"

namespace firth {

std::size_t available_cores() {
  std::array<cpu_set_t, 8> mask{};  // Room for 8,192 processors.
  std::size_t cores = 1;
  if (sched_getaffinity(0, sizeof mask, mask.data()) == 0) {
    cores = static_cast<std::size_t>(CPU_COUNT_S(sizeof mask, mask.data()));
  }
  std::size_t quota = 0;
  std::size_t period = 0;
  // Without a quota the file starts with "max", and the read fails.
  if (std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period && quota > 0 && period > 0) {
    cores = std::min(cores, divide_up(quota, period));
  }
  return cores;
}

void run_workers(std::size_t count, const Work& work, const std::function<bool()>& keep_going) {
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
      if (keep_going && !keep_going()) stop.request_stop();
    }
  });
  threads.clear();
  if (first_error) std::rethrow_exception(first_error);
}

}  // namespace firth
