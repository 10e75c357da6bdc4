#include "io/lent_file.h"

#include <fmt/format.h>

#include <map>
#include <mutex>

namespace firth {
namespace {

struct Loans {
  std::mutex mutex;
  std::map<Path, int> descriptors;
};

Loans& loans() {
  static Loans all;
  return all;
}

}  // namespace

LentFile::LentFile(int descriptor, std::string_view content) : path_(fmt::format("<{}>", content)) {
  const std::scoped_lock lock(loans().mutex);
  for (int number = 2; !loans().descriptors.emplace(path_, descriptor).second; ++number)
    path_ = fmt::format("<{} {}>", content, number);
}

LentFile::~LentFile() {
  const std::scoped_lock lock(loans().mutex);
  loans().descriptors.erase(path_);
}

std::optional<int> LentFile::find(const Path& path) {
  const std::scoped_lock lock(loans().mutex);
  const auto found = loans().descriptors.find(path);
  return found == loans().descriptors.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace firth
