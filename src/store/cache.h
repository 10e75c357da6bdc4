// The copies of one table's rows that a rank works on, and its side of each round.
//
// Beside each copy lies its base: the row, serialized, as it was when it last came from its home or
// sent its change there. The change that is still to be sent is always their difference. A copy is
// exclusive if no other rank has one: the row has been relocated here, needs no merging, and stays
// after its intents end, as long as there is room. Under a stretched schedule a replica stays too,
// until its next merge.
#pragma once

#include <deque>
#include <span>
#include <vector>

#include "base/matrix.h"
#include "store/protocol.h"

namespace firth {

class Cache {
 public:
  Cache(const TableOptions& table, Layout layout, const MergeSchedule& schedule);

  // Outside a pause. Threads may call these at once.

  Matrix<float>& rows() { return rows_; }
  // The slots of the keys, and how many keys have none. The slots are put in `slot_buffer`, unless
  // they are the keys themselves.
  std::pair<std::span<const std::uint32_t>, std::size_t> find(
      std::span<const Key> keys, std::vector<std::uint32_t>& slot_buffer) const;
  std::optional<std::uint32_t> find(Key key) const;
  Presence presence(Key key) const;
  // Notes that the rows may have changed.
  void touch(std::span<const std::uint32_t> slots);

  // During a pause.

  // Keeps a lease's rows until `unpin`, whatever the placement. With `fetch`, requests the absent.
  void pin(std::span<const Key> keys, bool fetch);
  void unpin();
  void begin_intent(std::span<const Key> keys);
  void end_intent(std::span<const Key> keys);
  bool is_full() const;               // Of rows that are needed, or on their way.
  std::uint64_t dirty_bytes() const;  // Of the changes that a flush would send.
  // A round's three steps, in order.
  void write_requests(std::span<Writer> homes, Slice slice);
  void answer_recalls(std::size_t home, Reader& recalls, Writer& answer);
  void read_rows(Reader& message);

 private:
  static constexpr std::uint32_t kNoSlot = 0xFFFFFFFF;

  struct Entry {
    std::uint32_t slot = kNoSlot;
    std::uint32_t intents : 31 = 0;
    std::uint32_t requested : 1 = 0;  // In the requests that are being collected.
  };
  struct Copy {
    Key key;
    bool exclusive = false;
    bool pinned = false;
    bool due = false;  // This rank has asked for its merge, in the round under way.
  };
  struct Requests {
    std::vector<Key> leased;
    std::vector<Key> intended;
    std::vector<Key> due;
    RowBuffer changes;
    std::vector<Key> leaving;
  };

  char* base(std::uint32_t slot) { return static_cast<char*>(bases_.get()) + slot * row_bytes_; }
  std::size_t slots_in_use() const { return copies_.size() - free_slots_.size() + requested_; }
  void prefetch_entries(std::span<const Key> keys) const;
  void prefetch(Key key);
  void request(Key key, std::vector<Key>& list);
  std::uint32_t allocate(Key key);
  bool is_needed(Key key) const;
  void evict(Key key, Requests& requests);
  void evict_rows();
  void find_due_rows(Slice slice);
  void mark_due(std::uint32_t slot);

  RowFormat format_;
  std::size_t row_bytes_;
  Layout layout_;
  const MergeSchedule& schedule_;
  Placement placement_;
  bool replicated_;       // Every row is here, and its slot is its key.
  std::size_t capacity_;  // In rows.
  std::size_t requested_ = 0;
  std::size_t steps_per_use_;

  std::vector<Entry> entries_;  // By key.
  Matrix<float> rows_;          // By slot, as are the next three. Only slots in use take memory.
  Pages bases_;
  std::vector<Copy> copies_;
  // How near each copy is to its next merge, in fixed point; 0 if it is unchanged. Leases raise it,
  // and so does each scan.
  std::vector<std::uint32_t> dirty_steps_;
  std::vector<std::uint32_t> free_slots_;

  std::vector<Key> pinned_;
  std::vector<Key> evictable_;      // Keys whose last intent or lease has ended.
  std::deque<Key> lru_;             // Copies that no intent names, the oldest first.
  std::vector<bool> in_lru_;        // By key: whether it is in that queue.
  std::vector<Requests> requests_;  // By home.
};

}  // namespace firth
