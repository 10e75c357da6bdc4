// With one rank every row is at home and its slot is its key, so a lease copies and locks nothing,
// and workers see each other's changes at once.
#include <mutex>

#include "base/range.h"
#include "base/workers.h"
#include "store/engine.h"

namespace firth {
namespace {

class SoloEngine final : public Engine {
 public:
  SoloEngine(const std::vector<TableOptions>& tables, Placement placement)
      : Engine(tables, placement) {
    for (const TableOptions& table : tables) {
      Matrix<float>& rows = rows_.emplace_back(table.rows, table.width);
      if (!table.initial) continue;
      const std::size_t parts = divide_up(table.rows, 1 << 13);
      for_each_index(parts, available_cores(), [&](std::size_t part) {
        const Range keys = even_part(table.rows, part, parts);
        for (auto key = static_cast<Key>(keys.first); key < keys.last; ++key)
          table.initial(key, rows[key]);
      });
    }
  }

  void open(LeaseState& lease) override {
    lease.rows = &rows_[lease.table];
    lease.slots = lease.keys;
  }

  void start(WorkerState& /*worker*/, const Request& request) override {
    const std::scoped_lock lock(mutex_);
    for (std::size_t i = 0; i < request.keys.size(); ++i) {
      apply(request.operation, rows_[request.table][request.keys[i]], request.values_of(i),
            request.result_of(i));
    }
  }

 private:
  std::vector<Matrix<float>> rows_;
  std::mutex mutex_;
};

}  // namespace

std::unique_ptr<Engine> make_solo_engine(const std::vector<TableOptions>& tables,
                                         Placement placement) {
  return std::make_unique<SoloEngine>(tables, placement);
}

}  // namespace firth
