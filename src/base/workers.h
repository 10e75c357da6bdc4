// Running one job on several threads, while the calling thread stays free to report and cancel.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <stop_token>

namespace firth {

// The cores that this process may use: its affinity mask, capped by its container's quota.
std::size_t available_cores();

inline std::size_t thread_count(std::optional<std::int64_t> asked) {
  return asked ? static_cast<std::size_t>(*asked) : available_cores();
}

using Work = std::function<void(std::size_t worker, const std::stop_token& stop)>;

// Runs `work` on `count` threads and waits for them all. Meanwhile it calls `keep_going` every
// tenth of a second. A false from that, or an exception anywhere, requests a stop; the first
// exception is thrown again here.
void run_workers(std::size_t count, const Work& work, const std::function<bool()>& keep_going = {});

}  // namespace firth
