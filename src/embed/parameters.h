// The rows that a vector trainer learns: how they start, and how they reach the model file.
// On a cluster, all ranks call each function that is not about one key together.
#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "base/range.h"
#include "embed/model_spec.h"
#include "firth/store.h"
#include "model/trainer.h"

namespace firth {

// Training has diverged if a number in a row is larger.
inline constexpr float kLargestParameter = 1e6;
[[noreturn]] void fail_diverged(double rate);

class Parameters {
 public:
  // The spec must outlive this.
  Parameters(const ModelSpec& spec, const Resources& resources);

  // Takes the rows of the keys that `model` has, wherever they are in this vocabulary.
  void warm_start(const ModelFile& model, const Monitor& monitor);
  void restore(const ModelFile& checkpoint);
  // Ends an epoch or a part of one. No worker may be running.
  void sync();
  void save(ModelDraft& draft, bool state, StreamingGather& gather) const;

  // Threads may call it. A flag is written only once, so that it stays in every core's cache.
  void mark_trained(Id key) {
    const std::atomic_ref flag(trained_[key]);
    if (flag.load(std::memory_order_relaxed) == 0) flag.store(1, std::memory_order_relaxed);
  }
  std::size_t untrained() const;  // Of the model's keys.

  // For each row of the input table, 1 once an example has updated it.
  std::span<std::uint8_t> trained() { return trained_; }

  // Whether `sync` merges all replicas. A long run does not, or its traffic would grow with its
  // epochs.
  bool flushes_each_epoch() const { return store_options_.stretch < 2; }
  const StoreOptions& store_options() const { return store_options_; }
  const Store& store() const { return store_; }
  const std::vector<TableOptions>& tables() const { return tables_; }
  // The columns of each vector that are on this rank. A rank left without any trains one of zeros.
  std::size_t own_dim() const { return std::max<std::size_t>(columns_.size(), 1); }

 private:
  // A tensor, and where its rows lie.
  struct Part : TensorSpec {
    std::size_t table;
    Id first_row;

    // Whether the file says which of its rows were trained.
    bool has_flags() const { return table == kInputTable && keys != nullptr; }
  };

  std::vector<Part> list_parts() const;
  std::vector<TableOptions> make_tables() const;
  // The model's row i goes to the part's row `new_rows[i]`, or to row i if there is no such list.
  // With `state`, so do AdaGrad's sums.
  void load(const ModelFile& model, const Part& part, bool state,
            std::span<const Id> new_rows = {});
  void place_new_rows(const Part& part);
  // The columns of the rows that this rank has, or their sums if `first_column` points at those.
  ByteStream stream_own(const Part& part, Range rows, std::size_t first_column) const;
  // The part's whole rows, in pieces of `rows_per_piece`.
  std::vector<ByteStream> pieces(const Part& part, std::size_t first_column,
                                 StreamingGather& gather) const;
  Tensor rows_tensor(const Part& part, bool squares, StreamingGather& gather) const;
  Tensor mean_squares(const Part& part, StreamingGather& gather) const;
  std::size_t rows_per_piece() const { return divide_up(1 << 18, dim_); }
  std::span<const std::uint8_t> flags(const Part& part) const;

  const ModelSpec& spec_;
  std::vector<Part> parts_;
  std::size_t dim_;
  bool adagrad_;
  Communicator comm_;
  bool by_columns_;
  Range columns_;
  std::vector<TableOptions> tables_;
  StoreOptions store_options_;
  Store store_;
  std::vector<std::uint8_t> trained_;
};

}  // namespace firth
