// JSON for metadata and results. Objects keep their order, so that output reads as it was written.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "json/json_fwd.h"

namespace firth {

// Keys and paths need not be UTF-8, but JSON must be: stray bytes become U+FFFD.
inline std::string json_text(const Json& value, int indent = -1) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace firth
