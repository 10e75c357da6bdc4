#include "kinds/words/undertraining.h"

#include <cmath>

#include "model/vector_tables.h"
#include "search/neighbours.h"

namespace firth {

// Output rows start at zero, so their size tells whether anything has moved. What training learns
// first is one direction that all words share, and only then what sets them apart.
void warn_of_undertraining(const ModelFile& model, const Monitor& monitor) {
  constexpr std::size_t kLeastKeys = 50;  // A toy vocabulary may rightly be all alike.
  if (model.size() < kLeastKeys || model.account().predictions == 0) return;
  const auto busiest =
      model.view<float>(model.has(kOutputTensor) ? kOutputTensor : kTreeTensor).row(0);
  if (std::ranges::all_of(busiest, [](float value) { return std::abs(value) < 1e-3F; })) {
    warn(monitor,
         "the vectors have hardly moved from their random start; raise --rate or --epochs");
    return;
  }
  const TensorView<float> vectors = vector_table(model);
  std::vector<float> centre = stored_centre(model);
  centre.resize(vectors.width());
  const auto uncentred = [&](std::size_t id) {
    std::vector<float> row(centre.size());
    std::ranges::transform(vectors.row(id), centre, row.begin(), std::plus());
    return row;
  };
  const std::size_t pairs = std::min<std::size_t>(model.size(), 1000) / 2;
  double mean = 0;
  for (std::size_t id = 0; id < pairs; ++id)
    mean += cosine(uncentred(id), uncentred(id + pairs)) / static_cast<double>(pairs);
  if (mean < 0.85) return;
  warn(monitor,
       "training has hardly told the words apart (their mean cosine was {:.2f}), as happens on a "
       "small text; try more --epochs, more text, or --init with a model of a larger one",
       mean);
}

}  // namespace firth
