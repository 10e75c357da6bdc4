#include "kinds/classifier/classifier_inferrer.h"

#include "base/workers.h"

namespace firth {

ClassifierInferrer::ClassifierInferrer(std::shared_ptr<const ClassifierTables> tables,
                                       const InferOptions& options)
    : Inferrer(tables->model, options, "dim", tables->vector_width()), tables_(std::move(tables)) {
  refuse_gpu_inference(options);
  lexicon.find = [this](std::string_view token) { return tokens_.add(token); };
}

std::size_t ClassifierInferrer::begin(Documents all) {
  features_.emplace(tables_->space, tokens_,
                    [this](std::string_view token) { return tables_->model.find(token); });
  return Inferrer::begin(all);
}

void ClassifierInferrer::infer(Documents all, std::size_t first, std::span<InferredRow> rows) {
  for_each_index(rows.size(), threads, [&](std::size_t i) {
    Bags bag;
    BagMaker(tables_->space).add_bag(all[first + i], features_.value(), bag);
    std::vector<float> sum(width);
    for (std::size_t at = 0; at < bag.rows.size(); ++at) {
      const std::span<const float> row = tables_->rows.row(bag.rows[at]);
      for (std::size_t d = 0; d < sum.size(); ++d) sum[d] += bag.weights[at] * row[d];
    }
    rows[i].set_vector(sum);
  });
}

}  // namespace firth
