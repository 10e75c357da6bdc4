// What a dry run finds out.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "firth/account.h"

namespace firth {

struct SampleToken {
  std::string key;
  bool kept = true;
};

struct Forecast {
  Account account;                               // Of reading.
  std::vector<std::vector<SampleToken>> sample;  // The starts of the first records.
  std::uint64_t peak_bytes = 0;                  // Of the process's resident memory.
  std::uint64_t model_bytes = 0;
  double seconds = 0;            // Of the whole run, without the time for writing to disk.
  std::uint64_t bytes_sent = 0;  // By all the ranks of a cluster, in the whole run.
};

}  // namespace firth
