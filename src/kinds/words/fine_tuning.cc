#include "kinds/words/fine_tuning.h"

#include <cmath>
#include <numeric>

#include "kinds/vector_kind.h"
#include "model/subwords.h"
#include "model/vector_tables.h"

namespace firth {
namespace {

const std::string kInheritedTensor = "state.inherited";

// For each of the input table's rows.
std::vector<std::uint8_t> find_inherited(const Vocabulary& words, std::size_t rows,
                                         const ModelFile& init) {
  std::vector<std::uint8_t> inherited(rows);
  for (Id id = 0; id < words.size(); ++id)
    inherited[id] = find_trained(init, words.keys[id]) && init.find(words.keys[id]) ? 1 : 0;
  if (has_subwords(init))
    std::fill_n(inherited.begin() + std::ssize(words.counts), Subwords(init).size(), 1);
  return inherited;
}

}  // namespace

double default_init_rate(const Corpus& corpus, const ModelFile& init) {
  const double before = tokens_behind(init);
  const auto added = static_cast<double>(corpus.tokens());
  return std::max(0.05, std::pow(added / (before + added), 2));
}

Bags single_row_bags(std::size_t words) {
  Bags bags = {std::vector<std::uint32_t>(words + 1), std::vector<Id>(words),
               std::vector(words, 1.0F), std::vector(words, 1.0F)};
  std::iota(bags.offsets.begin(), bags.offsets.end(), 0);
  std::iota(bags.rows.begin(), bags.rows.end(), 0);
  return bags;
}

void slow_inherited_rows(Bags& words, double init_rate, const ModelFile& earlier, bool resumed,
                         ModelSpec& spec) {
  std::size_t rows = 0;
  for (const TensorSpec& tensor : spec.tables[kInputTable].tensors) rows += tensor.rows;
  std::vector<std::uint8_t> inherited;
  if (resumed) {
    const auto stored = earlier.table<std::uint8_t>(kInheritedTensor, rows).all();
    inherited.assign(stored.begin(), stored.end());
  } else {
    inherited = find_inherited(*spec.keys, rows, earlier);
  }
  for (std::size_t at = 0; at < words.rows.size(); ++at) {
    if (inherited[words.rows[at]] != 0) words.gains[at] *= static_cast<float>(init_rate);
  }

  spec.add_tensors = [inherited, others = std::move(spec.add_tensors)](ModelDraft& draft,
                                                                       const OpenTensor& open) {
    if (others) others(draft, open);
    if (!draft.metadata.contains("epoch")) return;  // Only a checkpoint has that.
    draft.require_version(2);
    draft.tensors.push_back(tensor_of(kInheritedTensor, std::span(inherited)));
  };
}

}  // namespace firth
