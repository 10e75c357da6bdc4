// What this process may use of its machine, and what it has used.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace firth {

// The same bytes for processes that may run on the same cores of the same machine.
std::string host_and_affinity();

// Its affinity mask, capped by its container's quota.
std::size_t available_cores();

// The bytes that it could still take: of the machine without swapping, of its container's limit,
// and of `ulimit`'s.
std::uint64_t available_memory();

std::uint64_t resident_memory();
std::uint64_t peak_resident_memory();

}  // namespace firth
