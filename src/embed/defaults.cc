#include "embed/defaults.h"

#include <algorithm>
#include <numeric>

#include "model/vector_tables.h"

namespace firth {
namespace {

// docs/performance.md gives the scores that these reach.
double default_rate(const WordOptions& options) {
  const bool bag = options.method == WordMethod::kCbow;
  if (options.optimizer == Optimizer::kAdagrad) return bag ? 0.2 : 0.1;
  if (options.hierarchical) return bag ? 0.1 : 0.025;
  return bag ? 0.14 : 0.05;
}

}  // namespace

void settle_options(WordOptions& options, const ModelFile* init) {
  options.negative = options.negative.value_or(options.hierarchical ? 0 : 5);
  if (options.negative == 0 && !options.hierarchical) {
    fail<OptionError>("--negative 0 would train nothing; raise it, or add --hierarchical");
  }
  if (init != nullptr) {
    const auto dim = static_cast<std::int64_t>(vector_table(*init).width());
    if (options.dim.value_or(dim) != dim) {
      fail<OptionError>("--dim {} differs from the {} of {}; leave --dim out", *options.dim, dim,
                        init->name());
    }
    options.dim = dim;
  }
  options.dim = options.dim.value_or(128);
  options.rate = options.rate.value_or(default_rate(options));
}

void check_resources(const WordOptions& options, const Resources& resources) {
  if (resources.placement != Placement::kColumns) return;
  if (options.deterministic) fail<OptionError>("--deterministic cannot use --placement columns");
  if (options.sampling == Sampling::kLocal) {
    fail<OptionError>(
        "--sampling local cannot use --placement columns, where all ranks draw alike");
  }
}

// In a small text every word exceeds a share of 0.0001, and most of the text would be thrown away.
double default_subsample(const Corpus& corpus) {
  const double total = std::accumulate(corpus.frequencies.begin(), corpus.frequencies.end(), 0.0);
  return std::clamp(100 / total, 1e-4, 1.0);
}

}  // namespace firth
