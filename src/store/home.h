// The rows of one table whose home is this rank, at full precision, and its side of each round.
//
// It knows which ranks hold a copy of each. To merge a row it recalls the changes of all its
// holders at once, since the merge rule must see them together, and then sends them the result.
#pragma once

#include <deque>
#include <span>
#include <vector>

#include "base/matrix.h"
#include "store/protocol.h"

namespace firth {

class Home {
 public:
  Home(const TableOptions& table, Layout layout, std::size_t rank, const MergeSchedule& schedule);

  // In this order. What is read must stay valid to the end of the round.
  void read_requests(std::size_t rank, Reader& message);
  void write_recalls(std::span<Writer> ranks, Slice slice);
  void read_changes(std::size_t rank, Reader& message);
  void write_rows(std::span<Writer> ranks, Traffic& traffic);

 private:
  static constexpr std::uint32_t kNone = 0xFFFFFFFF;

  struct Record {
    std::uint32_t item = kNone;
    bool exclusive = false;  // Its one holder knows that it is the only one.
    bool stale = false;      // Its holders' copies lack a change.
  };
  // A row that this round deals with, and a linked list of its events in order of arrival.
  struct Item {
    Key key;
    std::uint32_t index;
    std::uint32_t first = kNone;
    std::uint32_t last = kNone;
    bool recalled = false;
    bool changed = false;
  };
  struct Event {
    enum class Kind : std::uint8_t { kChange, kLease, kIntent, kOperation };
    Kind kind;
    Operation operation;
    std::uint32_t rank;
    const void* data = nullptr;
    std::size_t result = 0;  // Where a pull's row goes among the rank's.
    std::uint32_t next = kNone;
  };
  struct Outbox {
    std::vector<Key> recalls;
    RowBuffer shared;
    RowBuffer exclusive;
    std::vector<float> pulled;
  };

  std::span<const Key> read_keys(Reader& message);
  Item& item_of(Key key);
  void add_event(Item& item, Event event);
  void read_operations(std::uint32_t rank, Reader& message);
  void update(Item& item);
  void send_to_holders(const Item& item, Traffic& traffic);

  std::span<std::uint64_t> holders(std::uint32_t index) {
    return {&holders_[index * words_], words_};
  }
  bool holds(std::size_t rank, std::uint32_t index) {
    return (holders(index)[rank / 64] >> rank % 64 & 1) != 0;
  }
  void flip(std::size_t rank, std::uint32_t index) {
    holders(index)[rank / 64] ^= std::uint64_t{1} << rank % 64;
  }
  void list_holders(std::uint32_t index);

  RowFormat format_;
  bool damped_;
  Layout layout_;
  const MergeSchedule& schedule_;
  Placement placement_;
  std::size_t words_;  // The 64-bit words in each row's bitmap of holders.
  Matrix<float> rows_;
  std::vector<std::uint64_t> holders_;
  std::vector<Record> records_;
  std::deque<std::pair<double, Key>> stale_rows_;  // With the scan at which each is due.

  std::vector<Item> items_;
  std::vector<Event> events_;
  std::vector<Outbox> outboxes_;
  std::vector<std::uint32_t> ranks_;
  std::vector<const char*> changes_;
  Matrix<float> scratch_;
};

}  // namespace firth
