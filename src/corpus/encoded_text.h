// A corpus as a file of 32-bit ids. Epochs read it in blocks and never parse again, and it may be
// larger than memory.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "base/key_table.h"
#include "io/file.h"

namespace firth {

// Follows every record, an empty one too.
inline constexpr Id kEndOfRecord = 0xFFFFFFFF;
// In a renumbering: leave this token out.
inline constexpr Id kDropped = 0xFFFFFFFE;

class EncodedText {
 public:
  explicit EncodedText(File file)
      : file_(std::move(file)), size_(file_.size().value_or(0) / sizeof(Id)) {}

  // Ids and ends of records.
  std::uint64_t size() const { return size_; }

  // Threads may read at the same time.
  void read(std::uint64_t first, std::uint64_t last, std::vector<Id>& ids) const;
  void for_each_piece(const std::function<void(std::span<Id>)>& visit) const;

  // Calls `visit(record, id)` for each token, and returns the number of records.
  template <class Visit>
  std::size_t for_each_token(Visit visit) const {
    std::size_t record = 0;
    for_each_piece([&](std::span<Id> ids) {
      for (const Id id : ids) {
        if (id == kEndOfRecord) {
          ++record;
        } else {
          visit(record, id);
        }
      }
    });
    return record;
  }

  // Replaces each id by `new_ids[id]`, in place.
  void renumber(std::span<const Id> new_ids);

  std::uint64_t fingerprint() const;
  // Whether every id is below `keys`.
  bool fits(std::size_t keys) const;
  bool is_in(const Path& path) const { return same_file(path, file_.name()) && exists(path); }
  void copy_to(const Path& path) const;

 private:
  File file_;
  std::uint64_t size_;
};

}  // namespace firth
