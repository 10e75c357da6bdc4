#include "io/encoded_text.h"

#include <algorithm>
#include <utility>

#include "base/interruption.h"
#include "base/ordered_loop.h"

namespace firth {
namespace {

constexpr std::uint64_t kPieceIds = 1 << 16;

}  // namespace

void EncodedText::read(std::uint64_t first, std::uint64_t last, std::vector<Id>& ids) const {
  ids.resize(last - first);
  file_.read_at(first - offset_, std::span(ids));
}

void EncodedText::for_each_piece(const std::function<void(std::span<Id>)>& visit) const {
  std::vector<Id> ids;
  for (std::uint64_t first = own_.first; first < own_.last; first += kPieceIds) {
    read(first, std::min(own_.last, first + kPieceIds), ids);
    Interruption::point();
    visit(ids);
  }
}

std::uint64_t EncodedText::count_filled_records() const {
  std::uint64_t filled = 0;
  Id before = kEndOfRecord;
  for_each_piece([&](std::span<const Id> ids) {
    std::uint32_t starts = before == kEndOfRecord && ids[0] != kEndOfRecord ? 1 : 0;
    for (std::size_t i = 1; i < ids.size(); ++i)
      starts += (ids[i - 1] == kEndOfRecord ? 1 : 0) & (ids[i] != kEndOfRecord ? 1 : 0);
    filled += starts;
    before = ids.back();
  });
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

// A piece is written after all the earlier ones have been read, and never past its own end.
void EncodedText::renumber(std::span<const Id> new_ids, std::size_t threads) {
  std::uint64_t written = 0;
  for_each_in_order(divide_up(size_, kPieceIds), threads, [&](std::size_t piece) -> InOrder {
    std::vector<Id> ids;
    read(piece * kPieceIds, std::min(size_, (piece + 1) * kPieceIds), ids);
    std::size_t kept = 0;
    for (const Id id : ids) {
      const Id new_id = id == kEndOfRecord ? id : new_ids[id];
      ids[kept] = new_id;
      kept += new_id == kDropped ? 0 : 1;
    }
    ids.resize(kept);
    return [&, ids = std::move(ids)] {
      file_.write_at(written * sizeof(Id), bytes_of(std::span(ids)));
      written += ids.size();
    };
  });
  size_ = own_.last = written;
  file_.truncate(size_ * sizeof(Id));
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
