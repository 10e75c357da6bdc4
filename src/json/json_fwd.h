// The name of the JSON type, for headers that need no more.
#pragma once

#include <nlohmann/json_fwd.hpp>

namespace firth {

using Json = nlohmann::ordered_json;

}  // namespace firth
