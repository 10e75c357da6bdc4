#include "io/encoded_text.h"

#include <algorithm>
#include <utility>

#include "base/interruption.h"

namespace firth {

void EncodedText::read(std::uint64_t first, std::uint64_t last, std::vector<Id>& ids) const {
  ids.resize(last - first);
  file_.read_at(first - offset_, std::span(ids));
}

void EncodedText::for_each_piece(const std::function<void(std::span<Id>)>& visit) const {
  constexpr std::uint64_t kPiece = 1 << 16;
  std::vector<Id> ids;
  for (std::uint64_t first = own_.first; first < own_.last; first += kPiece) {
    read(first, std::min(own_.last, first + kPiece), ids);
    Interruption::point();
    visit(ids);
  }
}

std::uint64_t EncodedText::count_filled_records() const {
  std::uint64_t filled = 0;
  std::size_t next = 0;
  for_each_token(
      [&](std::size_t record, Id) { filled += std::exchange(next, record + 1) <= record ? 1 : 0; });
  return filled;
}

void EncodedText::rewrite(const std::function<std::span<Id>(std::span<Id>)>& change) {
  std::uint64_t written = 0;
  for_each_piece([&](std::span<Id> ids) {
    const std::span<Id> changed = change(ids);
    file_.write_at(written * sizeof(Id), bytes_of(changed));
    written += changed.size();
  });
  size_ = own_.last = written;
  file_.truncate(size_ * sizeof(Id));
}

void EncodedText::renumber(std::span<const Id> new_ids) {
  rewrite([&](std::span<Id> ids) {
    std::size_t kept = 0;
    for (const Id id : ids) {
      const Id new_id = id == kEndOfRecord ? id : new_ids[id];
      ids[kept] = new_id;
      kept += new_id == kDropped ? 0 : 1;
    }
    return ids.first(kept);
  });
}

void EncodedText::stream(const Sink& sink) const {
  for_each_piece([&](std::span<Id> ids) { sink(bytes_of(ids)); });
}

bool EncodedText::fits(std::size_t keys) const {
  bool all = true;
  for_each_piece([&](std::span<Id> ids) {
    all = all && std::ranges::all_of(ids, [&](Id id) { return id < keys || id == kEndOfRecord; });
  });
  return all;
}

}  // namespace firth
