// What a kind of model tells the vector trainer: its tables, its examples and its objective.
#pragma once

#include <memory>

#include "corpus/corpus.h"
#include "embed/examples/example_source.h"
#include "embed/hyperparameters.h"
#include "embed/objective.h"
#include "model/model_file.h"

namespace firth {

// How a tensor goes on from --init in an update, which meets most rows too seldom to train them
// anew.
struct Continuation {
  std::vector<Id> new_rows;  // Those that start from `values`, and not at random.
  std::vector<float> values;
  // That model's rows start with its means of AdaGrad's sums, so one that learned much moves
  // little.
  bool takes_squares = false;
};

// Consecutive rows of a table, which are saved as one tensor.
struct TensorSpec {
  std::string name;
  std::size_t rows = 0;
  float spread = 0;  // The numbers start uniform in a range this wide around zero.
  // The name of each row, or null if rows have only their numbers. --init matches rows by name.
  const Vocabulary* keys = nullptr;
  // For rows without names: which of them each row of the --init model's tensor becomes. Without
  // this function, or if it returns none, they start afresh.
  std::function<std::optional<std::vector<Id>>(const ModelFile&, const Monitor&)> match_rows;
  // For rows with names: the tensor that they start from if the --init model has none of this name.
  std::string or_else_from;
  // In place of `spread`: fills a row of zeros, given its number in the tensor.
  std::function<void(Id, std::span<float>)> initial;
  bool keeps_squares = false;  // The model gets the mean of AdaGrad's sums for each row.
  std::shared_ptr<const Continuation> continuation;  // Or null. Only for rows with names.
  std::vector<float> added_to_init;  // Empty, or a row that is added to each of the --init model's.
};

struct TableSpec {
  std::vector<TensorSpec> tensors;
  // About how many updates a row takes each time that a batch names it. On a cluster, a higher
  // number has its replicas merged sooner.
  std::size_t steps_per_use = 1;
};

// The trained rows of one tensor, for the root to read while the model is being written.
struct TensorReader {
  std::size_t rows_per_piece;
  std::function<std::vector<float>(std::size_t piece)> read;
  std::span<const std::uint8_t> trained;  // For rows of the input table.
  // In one process, the rows themselves, for any thread to read. On a cluster it is null.
  const float* rows = nullptr;
  std::size_t stride = 0;
};
using OpenTensor = std::function<TensorReader(const std::string& name)>;

// The corpus that it was made from must outlive it.
struct ModelSpec {
  Hyperparameters hyper;
  const Vocabulary* keys;         // The model's: one for each row of its `vectors`.
  std::vector<TableSpec> tables;  // `kInputTable`, `kOutputTable`, and any others.
  std::unique_ptr<ExampleSource> examples;
  std::unique_ptr<Objective> objective;

  // Adds tensors that are computed from the trained ones, or that never change. All ranks call it,
  // and it must open its tensors before it returns.
  std::function<void(ModelDraft&, const OpenTensor&)> add_tensors;

  // The same, for a model and not for a checkpoint. It may also replace the trained tensors'
  // streams.
  std::function<void(ModelDraft&, const OpenTensor&)> finish_model;

  // Adds what only a checkpoint needs. All ranks call it.
  std::function<void(ModelDraft&)> add_state;

  // For each of the first input rows, 1 if it counts as trained though no step marks it.
  std::vector<std::uint8_t> trained;

  // For messages.
  std::string name = "this kind of model";                // "--device cuda cannot train ...".
  std::string why_untrained = "keys were in no example";  // "3 of 50 ...".
  std::string why_nothing = "the input has no example";   // "nothing was trained: ...".
};

// How widely input rows should start, with or without averaging.
float initial_spread(std::size_t dim, bool averaged);

// word2vec over the corpus's vocabulary, which most kinds start from: a row of `vectors` for each
// key, and the logistic objective with its output rows. The caller sets `examples`.
ModelSpec word2vec_spec(const Corpus& corpus, const Hyperparameters& hyper, const Group& group);

}  // namespace firth
