// The small models that targets use, and the making of seeds.
#pragma once

#include <fstream>
#include <string>
#include <string_view>

#include "firth/options.h"

namespace firth {

inline const Path kSampleModels = Path(FIRTH_TEST_DATA) / "v1";
inline const Path kNewerModels = Path(FIRTH_TEST_DATA) / "v2";
inline const Path kSampleRecommender = kNewerModels / "history.firth";
inline const Path kSampleUpdate = kNewerModels / "graph-update.firth";

inline std::string bytes_in_file(const Path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

inline std::string seed_of(char mode, std::string_view bytes) { return mode + std::string(bytes); }

}  // namespace firth
