#include "corpus/word_spill.h"

#include <unistd.h>

#include <cstring>
#include <numeric>

#include "base/interruption.h"
#include "io/encoded_text.h"

namespace firth {
namespace {

constexpr std::size_t kLeastCapacity = std::size_t{1} << 19;
constexpr std::size_t kTokensPerPartition = std::size_t{1} << 18;
constexpr std::size_t kMostPartitions = 1024;

}  // namespace

class WordSpill::QueueReader {
 public:
  QueueReader(const Queue& queue, const std::optional<File>& file) : queue_(queue), file_(file) {}

  std::optional<std::string_view> next() {
    if (rest_.empty() && block_ < queue_.blocks.size()) {
      const Range block = queue_.blocks[block_];
      bytes_.resize(block.size());
      file_.value().read_at(block.first, std::span(bytes_));
      rest_ = bytes_;
      ++block_;
      Interruption::point();
    } else if (rest_.empty() && block_++ == queue_.blocks.size()) {
      rest_ = queue_.buffer;
    }
    if (rest_.empty()) return std::nullopt;
    std::uint16_t size = 0;
    std::memcpy(&size, rest_.data(), sizeof size);
    const std::string_view item = rest_.substr(sizeof size, size);
    rest_.remove_prefix(sizeof size + size);
    return item;
  }

 private:
  const Queue& queue_;
  const std::optional<File>& file_;
  std::size_t block_ = 0;
  std::string bytes_;
  std::string_view rest_;
};

WordSpill::WordSpill(const WordFilter& filter, Path scratch)
    : filter_(filter),
      scratch_(std::move(scratch)),
      capacity_(std::max(kLeastCapacity, 2 * filter.limit_by_count().value())) {}

void WordSpill::push(Queue& queue, std::string_view bytes, std::size_t block_bytes) {
  const auto size = static_cast<std::uint16_t>(bytes.size());
  (queue.buffer += bytes_of(std::span(&size, 1))) += bytes;
  if (queue.buffer.size() < block_bytes) return;
  if (!file_) file_ = File::scratch(scratch_);
  file_->write(queue.buffer);
  queue.blocks.push_back({file_bytes_, file_bytes_ + queue.buffer.size()});
  file_bytes_ += queue.buffer.size();
  queue.buffer.clear();
}

void WordSpill::add(std::string_view token) {
  push(tokens_, token, std::size_t{1} << 20);
  ++count_;
}

// An item of a partition is a token's position, and then the token.
WordSpill::Counted WordSpill::count(const Queue& partition) const {
  Counted counted;
  for (QueueReader reader(partition, file_); const auto item = reader.next();) {
    if (counted.words.add(item->substr(sizeof(std::uint64_t)), 1) < counted.firsts.size()) continue;
    std::memcpy(&counted.firsts.emplace_back(), item->data(), sizeof(std::uint64_t));
  }
  return counted;
}

WordSpill::Counted WordSpill::prune(const Counted& counted, Account& account) const {
  if (!std::ranges::is_sorted(counted.firsts)) {  // Ties in count go by this order.
    std::vector<Id> order(counted.firsts.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](Id id) { return counted.firsts[id]; });
    Counted sorted;
    for (const Id id : order) {
      sorted.words.add(counted.words.keys[id], counted.words.counts[id]);
      sorted.firsts.push_back(counted.firsts[id]);
    }
    return prune(sorted, account);
  }
  const std::vector<const char*> reasons = filter_.reasons_to_drop(counted.words, {});
  Counted kept;
  for (Id id = 0; id < reasons.size(); ++id) {
    if (reasons[id] != nullptr) {
      account.dropped[reasons[id]] += counted.words.counts[id];
    } else {
      kept.words.add(counted.words.keys[id], counted.words.counts[id]);
      kept.firsts.push_back(counted.firsts[id]);
    }
  }
  return kept;
}

void WordSpill::merge_into(Scan& scan, const File* ids) {
  if (count_ == 0) return;
  std::vector<Queue> partitions(std::min(kMostPartitions, divide_up(count_, kTokensPerPartition)));
  std::uint64_t position = 0;
  std::string item;
  for (QueueReader reader(tokens_, file_); const auto token = reader.next(); ++position) {
    (item = bytes_of(std::span(&position, 1))) += *token;
    // The low half of the hash, since the high half picks a key table's cell.
    push(partitions[static_cast<std::uint32_t>(hash(*token)) % partitions.size()], item, 1 << 14);
  }

  Counted best;
  for (const Queue& partition : partitions) {
    const Counted some = prune(count(partition), scan.account);
    for (Id id = 0; id < some.firsts.size(); ++id) {
      best.words.add(some.words.keys[id], some.words.counts[id]);
      best.firsts.push_back(some.firsts[id]);
    }
    if (is_full(best.words) || &partition == &partitions.back()) best = prune(best, scan.account);
  }
  const auto first_id = static_cast<Id>(scan.words.size());
  for (Id id = 0; id < best.firsts.size(); ++id)
    scan.words.add(best.words.keys[id], best.words.counts[id]);
  if (ids == nullptr) return;

  QueueReader reader(tokens_, file_);
  EncodedText(File(dup(ids->descriptor()), ids->name(), "write")).rewrite([&](std::span<Id> piece) {
    std::size_t size = 0;
    for (const Id id : piece) {
      if (id != kDropped) {
        piece[size++] = id;
      } else if (const auto found = best.words.keys.find(reader.next().value())) {
        piece[size++] = first_id + *found;
      }
    }
    return piece.first(size);
  });
}

}  // namespace firth
