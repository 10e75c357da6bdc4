// What many tests share: a folder of their own, checks on errors, and seeded properties.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/random.h"
#include "firth/firth.h"

namespace firth {

using testing::AllOf;
using testing::ElementsAre;
using testing::ElementsAreArray;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;

// A temporary folder, removed with all that it holds.
class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  const Path& path() const { return path_; }
  Path operator/(const std::string& name) const { return path_ / name; }
  Path write(const std::string& name, std::string_view bytes) const;
  std::vector<std::string> names() const;  // Sorted.

 private:
  Path path_;
};

std::string read_file(const Path& path);
std::string gzipped(std::string_view bytes);
std::string repeated(std::string_view text, std::size_t times);
std::vector<std::string> keys_of(const Model& model);

// The message of the `Kind` that `action` throws.
template <class Kind>
std::string message_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Kind& error) {
    return error.what();
  }
  return "(nothing was thrown)";
}

// A monitor that collects warnings.
Monitor collect(std::vector<std::string>& warnings);

// How many standard deviations Pearson's statistic lies above its mean, for counts that should
// follow the weights. Infinite if something of weight zero was counted.
double chi_square_excess(std::span<const double> counts, std::span<const double> weights);

// Checks with RapidCheck, from a fixed seed, that `holds` for texts joined from the given pieces.
void check_texts(const std::vector<std::string>& pieces,
                 const std::function<bool(const std::string&)>& holds);

// Lines that each draw their words from one of `groups` groups. Word 3 of group 1 is "g1w3".
std::string planted_text(std::size_t groups, std::size_t words, std::size_t lines,
                         std::size_t length);

// An edge list with `nodes` in each of the groups, all of whose edges lie within a group.
std::string planted_edges(std::size_t groups, std::size_t nodes, std::size_t edges);
// A table of user and item, in which each user keeps to one group.
std::string planted_events(std::size_t groups, std::size_t items, std::size_t users,
                           std::size_t length);
// A table of id and text, with `each` documents in each group. "of the" follows every word, so
// a window of two does not tell the group.
std::string planted_documents(std::size_t groups, std::size_t each, std::size_t length);
// Of the five nearest keys of every key, the share that are in its own group.
double share_of_own_group(const VectorModel& model);

template <class T>
std::vector<T> copy_of(std::span<const T> values) {
  return {values.begin(), values.end()};
}

}  // namespace firth
