// Warnings that reading gathers: for each kind, how often it occurred and its first place.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "base/fail.h"

namespace firth {

struct InputWarnings {
  struct Tally {
    std::string first_place;
    std::uint64_t count = 0;
  };
  std::map<std::string, Tally> kinds;

  void note(const std::string& kind, std::string_view place, std::uint64_t count = 1) {
    Tally& tally = kinds[kind];
    if (tally.count == 0) tally.first_place = place;
    tally.count += count;
  }

  void report(const Monitor& monitor) const {
    for (const auto& [kind, tally] : kinds) {
      warn(monitor, "{}{}: {}", printable(tally.first_place),
           tally.count > 1 ? fmt::format(", and {} more", tally.count - 1) : "", kind);
    }
  }
};

}  // namespace firth
