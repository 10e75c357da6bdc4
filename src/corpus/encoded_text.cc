#include "corpus/encoded_text.h"

#include <algorithm>

#include "io/output.h"

namespace firth {

void EncodedText::read(std::uint64_t first, std::uint64_t last, std::vector<Id>& ids) const {
  ids.resize(last - first);
  file_.read_at(first, std::span(ids));
}

void EncodedText::for_each_piece(const std::function<void(std::span<Id>)>& visit) const {
  constexpr std::uint64_t kPiece = 1 << 16;
  std::vector<Id> ids;
  for (std::uint64_t first = 0; first < size_; first += kPiece) {
    read(first, std::min(size_, first + kPiece), ids);
    visit(ids);
  }
}

void EncodedText::renumber(std::span<const Id> new_ids) {
  std::uint64_t written = 0;
  for_each_piece([&](std::span<Id> ids) {
    std::size_t kept = 0;
    for (const Id id : ids) {
      const Id new_id = id == kEndOfRecord ? id : new_ids[id];
      ids[kept] = new_id;
      kept += new_id == kDropped ? 0 : 1;
    }
    file_.write_at(written * sizeof(Id), bytes_of(ids.first(kept)));
    written += kept;
  });
  size_ = written;
  file_.truncate(size_ * sizeof(Id));
}

std::uint64_t EncodedText::fingerprint() const {
  Digest digest;
  for_each_piece([&](std::span<Id> ids) { digest.add(bytes_of(ids)); });
  return digest.value();
}

bool EncodedText::fits(std::size_t keys) const {
  bool all = true;
  for_each_piece([&](std::span<Id> ids) {
    all = all && std::ranges::all_of(ids, [&](Id id) { return id < keys || id == kEndOfRecord; });
  });
  return all;
}

void EncodedText::copy_to(const Path& path) const {
  Output output(path);
  for_each_piece([&](std::span<Id> ids) { output.write(bytes_of(ids)); });
  output.commit();
}

}  // namespace firth
