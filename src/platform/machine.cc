#include "platform/machine.h"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>
#include <string>
#include <vector>

namespace firth {
namespace {

// The folders of the process's control group and of those above it, any of which may set a limit.
// The first version of cgroups has a tree for each `controller`.
std::vector<std::filesystem::path> control_groups(const std::string& controller) {
  std::vector<std::filesystem::path> folders;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string number, names, path; std::getline(groups, number, ':') &&
                                        std::getline(groups, names, ':') &&
                                        std::getline(groups, path);) {
    if (!names.empty() && ("," + names + ",").find("," + controller + ",") == std::string::npos)
      continue;
    for (auto group = std::filesystem::path(path).relative_path();; group = group.parent_path()) {
      folders.push_back(std::filesystem::path("/sys/fs/cgroup") / names / group);
      if (group.empty()) break;
    }
  }
  return folders;
}

// From a line such as "VmRSS:  1234 kB".
std::optional<std::uint64_t> bytes_in(const char* file, std::string_view name) {
  std::ifstream lines(file);
  for (std::string word; lines >> word;) {
    if (std::uint64_t kilobytes = 0; word == name && lines >> kilobytes) return 1024 * kilobytes;
  }
  return std::nullopt;
}

std::uint64_t own_bytes(std::string_view name) {
  return bytes_in("/proc/self/status", name).value_or(0);
}

}  // namespace

std::string host_and_affinity() {
  struct {
    std::array<char, 256> host;
    std::array<cpu_set_t, 8> mask;
  } place{};
  gethostname(place.host.data(), place.host.size());
  sched_getaffinity(0, sizeof place.mask, place.mask.data());
  return {reinterpret_cast<const char*>(&place), sizeof place};
}

std::size_t available_cores() {
  std::array<cpu_set_t, 8> mask{};  // Room for 8,192 processors.
  std::size_t cores = 1;
  if (sched_getaffinity(0, sizeof mask, mask.data()) == 0) {
    cores = static_cast<std::size_t>(CPU_COUNT_S(sizeof mask, mask.data()));
  }
  for (const auto& group : control_groups("cpu")) {
    std::int64_t quota = 0;  // Without one, the files have "max" or -1.
    std::int64_t period = 0;
    std::ifstream(group / "cpu.max") >> quota >> period;
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
    if (quota > 0 && period > 0)
      cores = std::min(cores, static_cast<std::size_t>((quota + period - 1) / period));
  }
  return cores;
}

std::uint64_t available_memory() {
  std::uint64_t room = bytes_in("/proc/meminfo", "MemAvailable:")
                           .value_or(std::numeric_limits<std::uint64_t>::max());
  const auto limit_to = [&](std::uint64_t limit, std::string_view used) {
    room = std::min(room, limit - std::min(limit, own_bytes(used)));
  };
  for (const auto& group : control_groups("memory")) {
    for (const char* const file : {"memory.max", "memory.limit_in_bytes"}) {
      if (std::uint64_t limit = 0; std::ifstream(group / file) >> limit)
        limit_to(limit, "RssAnon:");
    }
  }
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0) limit_to(limit.rlim_cur, "VmSize:");
  if (rlimit limit{}; getrlimit(RLIMIT_DATA, &limit) == 0) limit_to(limit.rlim_cur, "VmData:");
  return room;
}

std::uint64_t resident_memory() { return own_bytes("VmRSS:"); }
std::uint64_t peak_resident_memory() { return own_bytes("VmHWM:"); }

}  // namespace firth
