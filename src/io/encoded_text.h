// A corpus as a file of 32-bit ids. Epochs read it in blocks and never parse again, and it may be
// larger than memory. On a cluster each rank owns one range of it, and can read a little beyond.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "base/key_table.h"
#include "base/range.h"
#include "base/sink.h"
#include "io/file.h"

namespace firth {

// In a renumbering: leave this token out.
inline constexpr Id kDropped = 0xFFFFFFFE;

class EncodedText {
 public:
  // How far a rank can read on each side of its own range.
  static constexpr std::uint64_t kMargin = 1 << 17;

  explicit EncodedText(File file)
      : file_(std::move(file)), size_(file_.size().value_or(0) / sizeof(Id)), own_{0, size_} {}
  // The file starts at the position `offset` of a text of `size`.
  EncodedText(File file, std::uint64_t offset, std::uint64_t size, Range own)
      : file_(std::move(file)), offset_(offset), size_(size), own_(own) {}

  // The number of ids, end-of-record marks included, summed over the ranks.
  std::uint64_t size() const { return size_; }
  Range own() const { return own_; }
  void set_own(Range own) { own_ = own; }

  // Threads may read at the same time.
  void read(std::uint64_t first, std::uint64_t last, std::vector<Id>& ids) const;

  // The functions below cover only the rank's own range.

  void for_each_piece(const std::function<void(std::span<Id>)>& visit) const;
  void stream(const Sink& sink) const;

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

  std::uint64_t count_filled_records() const;

  // Replaces each piece by what `change` returns, which in all is never more than it was given. The
  // rank must own the whole text.
  void rewrite(const std::function<std::span<Id>(std::span<Id>)>& change);
  // Likewise replaces each id by `new_ids[id]`.
  void renumber(std::span<const Id> new_ids, std::size_t threads = 1);

  // Whether every id is below `keys`.
  bool fits(std::size_t keys) const;
  bool is_in(const Path& path) const { return same_file(path, file_.name()) && exists(path); }

 private:
  File file_;
  std::uint64_t offset_ = 0;
  std::uint64_t size_;
  Range own_;
};

}  // namespace firth
