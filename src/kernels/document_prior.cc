#include "kernels/gibbs.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/document_prior.cc"
#include <hwy/foreach_target.h>

#include "kernels/vectors-inl.h"
// It needs Highway's own header first.
#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace firth::HWY_NAMESPACE {
namespace {

void exponentiate_terms(const DocumentPriors& priors, std::size_t profile, std::span<float> alpha) {
  const std::size_t stride = padded<float>(alpha.size());
  const std::uint32_t* const rows = &priors.rows[profile * priors.covariates];
  const float* const values = &priors.values[profile * priors.covariates];
  for (std::size_t at = 0; at < alpha.size(); at += kLanes) {
    const float* const column = priors.coefficients + at;
    Floats sum = load(column);
    for (std::size_t i = 0; i < priors.covariates; ++i)
      sum = hn::MulAdd(splat(values[i]), load(column + rows[i] * stride), sum);
    store(hn::Exp(kFloats, hn::Min(hn::Max(sum, splat(-kMostLogPrior)), splat(kMostLogPrior))),
          alpha.data() + at);
  }
}

}  // namespace
}  // namespace firth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace firth {

HWY_EXPORT(exponentiate_terms);

void fill_prior(const DocumentPriors& priors, std::size_t profile, std::span<float> alpha) {
  HWY_DYNAMIC_DISPATCH(exponentiate_terms)(priors, profile, alpha);
}

}  // namespace firth
#endif
