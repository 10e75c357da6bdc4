#include "embed/model_spec.h"

#include <cmath>
#include <numeric>

#include "embed/logistic_objective.h"
#include "model/vector_tables.h"

namespace firth {

// Averaging shrinks the noise that breaks the symmetry, so rows that are averaged start larger.
float initial_spread(std::size_t dim, bool averaged) {
  return averaged ? 1.4F / std::sqrt(static_cast<float>(dim)) : 2 / static_cast<float>(dim);
}

ModelSpec word2vec_spec(const Corpus& corpus, const Hyperparameters& hyper, const Group& group) {
  const Vocabulary& words = corpus.vocabulary;
  auto objective =
      std::make_unique<LogisticObjective>(words.counts, corpus.frequencies, hyper, group);
  if (objective->rows() == 0)
    fail<DataError>("--hierarchical needs at least two distinct words, and the input has one");

  // An old tree's nodes mean the same only if every word keeps its path.
  const auto match_nodes = [&words, &tree = objective->tree()](const ModelFile& init,
                                                               const Monitor& monitor) {
    const StoredKeys& old = init.words();
    bool same = old.size() == words.size() && HuffmanTree(old.counts().all()) == tree;
    for (Id id = 0; same && id < old.size(); ++id) same = old[id] == words.keys[id];
    std::optional<std::vector<Id>> nodes;
    if (same) {
      nodes.emplace(words.size() - 1);
      std::iota(nodes->begin(), nodes->end(), 0);
    } else {
      warn(monitor, "the new counts give a new Huffman tree, whose nodes start from zero");
    }
    return nodes;
  };
  const TableSpec inputs = {
      {{kVectorsTensor, words.size(), initial_spread(hyper.dim, hyper.average), &words}},
      hyper.window + 1};
  const TableSpec outputs = {
      {{.name = kOutputTensor, .rows = objective->word_rows(), .keys = &words},
       {.name = kTreeTensor, .rows = objective->tree_rows(), .match_rows = match_nodes}}};
  return {.hyper = hyper,
          .keys = &words,
          .tables = {inputs, outputs},
          .objective = std::move(objective)};
}

}  // namespace firth
