#include "io/lent_file.h"

#include <fmt/format.h>

#include <map>
#include <mutex>

namespace firth {
namespace {

struct LentDescriptors {
  std::mutex mutex;
  std::map<Path, int> descriptors;
};

LentDescriptors& lent_descriptors() {
  static LentDescriptors all;
  return all;
}

}  // namespace

LentFile::LentFile(int descriptor, std::string_view content) : path_(fmt::format("<{}>", content)) {
  const std::scoped_lock lock(lent_descriptors().mutex);
  for (int number = 2; !lent_descriptors().descriptors.emplace(path_, descriptor).second; ++number)
    path_ = fmt::format("<{} {}>", content, number);
}

LentFile::~LentFile() {
  const std::scoped_lock lock(lent_descriptors().mutex);
  lent_descriptors().descriptors.erase(path_);
}

std::optional<int> LentFile::find(const Path& path) {
  const std::scoped_lock lock(lent_descriptors().mutex);
  const auto found = lent_descriptors().descriptors.find(path);
  return found == lent_descriptors().descriptors.end() ? std::nullopt
                                                       : std::optional(found->second);
}

}  // namespace firth
