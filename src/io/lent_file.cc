#include "io/lent_file.h"

#include <map>
#include <mutex>

#include "base/fail.h"

namespace firth {
namespace {

struct LentFiles {
  std::mutex mutex;
  std::map<Path, LentFile*> by_path;

  LentFile* find(const Path& path) const {
    const auto found = by_path.find(path);
    return found == by_path.end() ? nullptr : found->second;
  }
};

LentFiles& lent_files() {
  static LentFiles all;
  return all;
}

}  // namespace

LentFile::LentFile(int descriptor, std::string_view content) : descriptor_(descriptor) {
  register_as(content);
}

LentFile::LentFile(std::unique_ptr<RecordSource> records, std::string_view content)
    : records_(std::move(records)) {
  register_as(content);
}

void LentFile::register_as(std::string_view content) {
  const std::scoped_lock lock(lent_files().mutex);
  path_ = fmt::format("<{}>", content);
  for (int number = 2; !lent_files().by_path.emplace(path_, this).second; ++number)
    path_ = fmt::format("<{} {}>", content, number);
}

LentFile::~LentFile() {
  const std::scoped_lock lock(lent_files().mutex);
  lent_files().by_path.erase(path_);
}

std::optional<int> LentFile::find(const Path& path) {
  const std::scoped_lock lock(lent_files().mutex);
  const LentFile* const file = lent_files().find(path);
  return file == nullptr ? std::nullopt : file->descriptor_;
}

bool LentFile::has_records(const Path& path) {
  const std::scoped_lock lock(lent_files().mutex);
  const LentFile* const file = lent_files().find(path);
  return file != nullptr && !file->descriptor_;
}

std::unique_ptr<RecordSource> LentFile::take_records(const Path& path) {
  const std::scoped_lock lock(lent_files().mutex);
  LentFile* const file = lent_files().find(path);
  if (file == nullptr || !file->records_)
    fail<OptionError>("{} can be read only once; make its source again", path.string());
  return std::move(file->records_);
}

}  // namespace firth
