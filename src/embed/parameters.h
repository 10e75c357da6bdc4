// The rows that a vector trainer learns: how they start, and how they reach the model file.
// On a cluster, all ranks call each function that is not about one key together.
#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "base/range.h"
#include "embed/model_spec.h"
#include "embed/objective.h"
#include "firth/store.h"
#include "model/trainer.h"

namespace firth {

inline constexpr std::size_t kInputTable = 0;
inline constexpr std::size_t kOutputTable = 1;

inline Rows rows_of(const Lease& lease) { return {lease.base(), lease.stride()}; }

[[noreturn]] void fail_diverged(double rate);

class Parameters {
 public:
  // Input rows start small and random, and output rows at zero. The subject, the words that it
  // predicts and the objective must outlive this.
  Parameters(const ModelSpec& spec, const Vocabulary& words, const Objective& objective,
             const Resources& resources);

  // Takes the rows of the keys that `model` has, wherever they are in this vocabulary.
  void warm_start(const ModelFile& model, const Monitor& monitor);
  void restore(const ModelFile& checkpoint);
  // Lets the root see all that has been learned. No worker may be running.
  void settle();
  void save(ModelDraft& draft, bool state, StreamingGather& gather) const;

  // Threads may call it. It writes once per key, so that the flags stay in every core's cache.
  void mark_trained(Id key) {
    const std::atomic_ref flag(trained_[key]);
    if (flag.load(std::memory_order_relaxed) == 0) flag.store(1, std::memory_order_relaxed);
  }
  std::size_t untrained() const;  // Of the model's keys.

  // In one process: all of a table's rows with their padding, and the input rows' flags.
  std::span<float> whole(std::size_t table);
  std::span<std::uint8_t> trained() { return trained_; }

  const Store& store() const { return store_; }
  const std::vector<TableOptions>& tables() const { return tables_; }
  // The columns of each vector that are on this rank. A rank that gets none has one of zeros.
  std::size_t own_dim() const { return std::max<std::size_t>(columns_.size(), 1); }

 private:
  // The rows of a table that one tensor holds.
  struct Part {
    std::string tensor;
    std::size_t table;
    Id first_row;
    std::size_t rows;
    const Vocabulary* keys;
  };
  std::vector<Part> list_parts(const Vocabulary& words) const;
  std::vector<TableOptions> make_tables(const Hyperparameters& hyper) const;
  void load_flags(const ModelFile& model, const Part& part, std::span<const Id> new_ids = {});
  // The model's row i goes to the part's row `new_ids[i]`, or to row i if there are no new ids.
  void load(const ModelFile& model, const Part& part, bool state, std::span<const Id> new_ids = {});
  ByteStream stream_own(const Part& part, Range rows, std::size_t first_column) const;
  // Each streams the next `rows_at_once` whole rows.
  std::vector<ByteStream> batches(const Part& part, std::size_t first_column,
                                  StreamingGather& gather) const;
  std::size_t rows_at_once() const;
  std::span<const std::uint8_t> flags(const Part& part) const;
  std::vector<std::uint8_t> flags_of_keys() const;
  void save_joined(ModelDraft& draft, StreamingGather& gather) const;

  const ModelSpec& spec_;
  const Objective& objective_;
  std::vector<Part> parts_;  // Those of the input table come first.
  std::size_t dim_;
  double rate_;
  bool adagrad_;
  Communicator comm_;
  bool by_columns_;
  Range columns_;
  std::vector<TableOptions> tables_;
  Store store_;
  std::vector<std::uint8_t> trained_;
};

}  // namespace firth
