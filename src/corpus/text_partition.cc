#include "corpus/text_partition.h"

#include <algorithm>
#include <numeric>

namespace firth {
namespace {

constexpr std::uint64_t kIdsInFlight = 1 << 22;

// The position after the first end of a record at or after `from`, if the rank's stretch has one.
std::optional<std::uint64_t> next_record(const EncodedText& text, std::uint64_t from) {
  constexpr std::uint64_t kStep = 1 << 12;
  std::vector<Id> ids;
  for (std::uint64_t at = std::max(from, text.own().first); at < text.own().last; at += kStep) {
    text.read(at, std::min(at + kStep, text.own().last), ids);
    if (const auto end = std::ranges::find(ids, kEndOfRecord); end != ids.end())
      return at + (end - ids.begin()) + 1;
  }
  return std::nullopt;
}

}  // namespace

std::vector<Range> partition_text(const EncodedText& text, std::uint64_t offset, std::uint64_t size,
                                  Split split, const Communicator& comm) {
  std::vector<Range> shares = {{0, size}};
  for (std::size_t rank = 1; rank < comm.size(); ++rank) {
    std::uint64_t start = even_part(size, rank, comm.size()).first;
    if (split == Split::kBetweenRecords && start > 0) {
      const auto found = next_record(text, std::max(start - 1, offset) - offset);
      start = std::ranges::min(comm.all_gather(found ? offset + *found : size));
    }
    shares.back().last = start;
    shares.push_back({start, size});
  }
  return shares;
}

EncodedText scatter_text(const EncodedText& parsed, Split split, const Path& scratch,
                         const Communicator& comm) {
  const std::vector<std::uint64_t> sizes = comm.all_gather(parsed.size());
  const std::uint64_t size = std::reduce(sizes.begin(), sizes.end());
  const std::uint64_t offset = std::reduce(sizes.begin(), sizes.begin() + comm.rank());
  const std::vector<Range> shares = partition_text(parsed, offset, size, split, comm);
  const auto with_margins = [&](Range share) {
    return Range{share.first - std::min(share.first, EncodedText::kMargin),
                 std::min(size, share.last + EncodedText::kMargin)};
  };
  std::vector<Range> unsent(shares.size());
  std::ranges::transform(shares, unsent.begin(), [&](Range share) {
    return with_margins(share).intersect({offset, offset + parsed.size()});
  });

  const Range held = with_margins(shares[comm.rank()]);
  File file = File::scratch(scratch);
  std::vector<Id> ids;
  while (comm.any(std::ranges::any_of(unsent, &Range::size))) {
    std::vector<Writer> pieces(comm.size());
    for (std::size_t to = 0; to < pieces.size(); ++to) {
      const std::uint64_t count =
          std::min(unsent[to].size(), divide_up(kIdsInFlight, pieces.size()));
      parsed.read(unsent[to].first - offset, unsent[to].first - offset + count, ids);
      pieces[to].value(unsent[to].first).list(ids);
      unsent[to].first += count;
    }
    for (const std::string& message : comm.all_to_all(pieces)) {
      Reader piece(message);
      const auto first = piece.value<std::uint64_t>();
      if (const auto arrived = piece.list<Id>(); !arrived.empty())
        file.write_at((first - held.first) * sizeof(Id), bytes_of(arrived));
    }
  }
  return {std::move(file), held.first, size, shares[comm.rank()]};
}

}  // namespace firth
