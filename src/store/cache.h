// The copies of one table's rows that a rank works on, and its side of each round.
//
// Beside each copy lies its base, the serialized row as it last came from its home, so the change
// to send back is their difference. A copy is exclusive if no other rank has one: the row has been
// relocated here, needs no merging, and stays after its intents end, as long as there is room.
#pragma once

#include <deque>
#include <span>
#include <vector>

#include "base/matrix.h"
#include "store/protocol.h"

namespace firth {

class Cache {
 public:
  Cache(const TableOptions& table, Layout layout, Policy policy);

  // Between rounds. Threads may call these at once.

  Matrix<float>& rows() { return rows_; }
  // The slots of the keys, and how many keys have none. The slots are put in `slot_buffer`, unless
  // they are the keys themselves.
  std::pair<std::span<const std::uint32_t>, std::size_t> find(
      std::span<const Key> keys, std::vector<std::uint32_t>& slot_buffer) const;
  std::optional<std::uint32_t> find(Key key) const;
  Presence presence(Key key) const;
  // Notes that the rows may have changed.
  void touch(std::span<const std::uint32_t> slots);

  // During a round, in this order.

  // Fetches and keeps a lease's rows, whatever the placement.
  void pin(std::span<const Key> keys);
  void begin_intent(std::span<const Key> keys);
  void end_intent(std::span<const Key> keys);
  void write_requests(std::span<Writer> homes, bool flush);
  void answer_recalls(std::size_t home, Reader& recalls, Writer& answer);
  void read_rows(Reader& message);
  void end_round();

 private:
  static constexpr std::uint32_t kNoSlot = 0xFFFFFFFF;
  enum class Status : std::uint8_t { kRequested, kShared, kExclusive };

  struct Entry {
    std::uint32_t slot = kNoSlot;
    std::uint32_t intents = 0;
  };
  struct Copy {
    Key key;
    Status status = Status::kRequested;
    bool pinned = false;
  };
  struct Requests {
    std::vector<Key> leased;
    std::vector<Key> intended;
    std::vector<Key> due;
    RowBuffer changes;
    std::vector<Key> leaving;
  };

  char* base(std::uint32_t slot) { return static_cast<char*>(bases_.get()) + slot * row_bytes_; }
  // What `part` steps or rounds add to a row's dirty steps, if `limit` of them make it due.
  std::uint16_t dirty_increment(std::size_t part, std::size_t limit) const;
  void prefetch_entries(std::span<const Key> keys) const;
  void prefetch(Key key);
  void allocate(Key key);
  void release(Key key);
  bool is_needed(Key key) const;
  void send_change(Key key, Requests& requests);
  void evict(Key key, Requests& requests);
  void evict_rows();
  void find_due_rows(bool flush);

  RowFormat format_;
  std::size_t row_bytes_;
  Layout layout_;
  Policy policy_;
  bool replicated_;  // Every row is here, and its slot is its key.
  std::size_t lru_capacity_;
  std::size_t steps_per_use_;
  std::size_t rounds_ = 0;

  std::vector<Entry> entries_;  // By key.
  Matrix<float> rows_;          // By slot, as are the next three. Only slots in use take memory.
  Pages bases_;
  std::vector<Copy> copies_;
  // How near each copy is to its next merge, in fixed point; 0 if it is unchanged. Leases raise it,
  // and so does each round that passes.
  std::vector<std::uint16_t> dirty_steps_;
  std::vector<std::uint32_t> free_slots_;

  std::vector<Key> requested_;
  std::vector<Key> pinned_;
  std::vector<Key> evictable_;      // Keys whose last intent or lease has ended.
  std::deque<Key> lru_;             // Exclusive copies that no intent names, the oldest first.
  std::vector<bool> in_lru_;        // By key: whether it is in that queue.
  std::vector<Requests> requests_;  // By home.
};

}  // namespace firth
