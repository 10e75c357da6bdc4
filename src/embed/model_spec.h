// One kind of vector model, as the trainer sees it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "corpus/corpus.h"
#include "embed/examples/example_source.h"
#include "embed/hyperparameters.h"

namespace firth {

// A run of the input table's rows, one for each key, and the tensor that it is saved as.
struct InputRows {
  std::string tensor;
  const Vocabulary* keys;
  float spread;  // They start uniform over a range this wide.
};

struct ModelSpec {
  std::string kind;
  std::string options;  // As JSON.
  Hyperparameters hyper;
  const Vocabulary* keys;
  // If none is the main vectors, those are all of these, each scaled to length one, and joined.
  std::vector<InputRows> inputs;
  bool has_outputs = true;
  std::unique_ptr<ExampleSource> examples;
  std::string why_untrained;  // Goes on from "3 of 50".
  std::string why_nothing;    // Why an input can have no example.
};

// No option is left to its default. The corpus must outlive the subject. All ranks call together.
ModelSpec make_subject(const Corpus& corpus, WordOptions options, const Group& group);
ModelSpec make_subject(const Corpus& corpus, DocOptions options, const Group& group);
ModelSpec make_subject(const Corpus& corpus, GraphOptions options, const Group& group);
ModelSpec make_subject(const Corpus& corpus, ItemOptions options, const Group& group);

Hyperparameters recipe_of(const WordOptions& options);
Hyperparameters recipe_of(const DocOptions& options);

}  // namespace firth
