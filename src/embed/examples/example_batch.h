// The examples of one block, as row numbers. An executor leases those rows, and the objective hands
// them to its kernel.
#pragma once

#include <vector>

#include "base/id.h"
#include "kernels/history.h"
#include "kernels/window.h"

namespace firth {

// Every model has these two tables, and may list more after them.
inline constexpr std::size_t kInputTable = 0;
inline constexpr std::size_t kOutputTable = 1;

// A block's place in the run.
struct Task {
  std::size_t epoch;
  std::size_t block;
  double start;  // The share of the whole run that is done before the block, and after it.
  double end;
};

// Weighted bags of rows of the input table, in compressed sparse row (CSR) form. A bag stands for
// the weighted sum of its rows, such as a word and its n-grams. None is empty.
struct Bags {
  std::vector<std::uint32_t> offsets = {0};
  std::vector<Id> rows;
  std::vector<float> weights;
  std::vector<float> gains;  // The multiple of its bag's change that each row takes.

  std::size_t size() const { return offsets.size() - 1; }
  void clear() {
    offsets.resize(1);
    rows.clear();
    weights.clear();
    gains.clear();
  }
};

struct ExampleBatch {
  Task task{};

  // An `ExampleSource` fills these.
  std::vector<Id> text;     // The block's tokens. Empty for a source that reads no text.
  std::vector<Id> inputs;   // Each is a row of the input table; with `bags`, a bag's number.
  Bags bags;                // Empty when every input is a single row, which is the fast path.
  std::vector<Step> steps;  // Each takes a range of `inputs`, and has its centre among them,
  std::vector<Id> targets;  // and predicts one of these.
  // The targets are rows of the input table, as in LINE's first order. The objective then appends
  // the outputs to `inputs`, and leaves `outputs` empty.
  bool tied = false;
  std::vector<std::vector<Id>> further_rows;  // For each table after the first two.

  // The `Objective` fills these.
  std::vector<Id> negatives;
  std::vector<Id> outputs;         // Rows of the output table, step after step.
  std::vector<std::int8_t> signs;  // As in `WindowBatch`.

  // The recommender has these in place of steps. `inputs` and `outputs` are then its rows.
  HistoryExamples histories;

  // The rows to lease from a table.
  std::span<const Id> rows(std::size_t table) const {
    if (table == kInputTable) return bags.size() > 0 ? bags.rows : inputs;
    return table == kOutputTable ? outputs : further_rows.at(table - 2);
  }

  // The row of the input at a position; of a bag, its first.
  Id input_row(std::size_t position) const {
    return bags.size() > 0 ? bags.rows[bags.offsets[inputs[position]]] : inputs[position];
  }
};

}  // namespace firth
