// The logistic loss and its gradient, a line of scores at a time.
#if defined(FIRTH_KERNELS_LOGISTIC_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FIRTH_KERNELS_LOGISTIC_INL_H
#undef FIRTH_KERNELS_LOGISTIC_INL_H
#else
#define FIRTH_KERNELS_LOGISTIC_INL_H
#endif

#include <cmath>
#include <numbers>

#include "kernels/dots-inl.h"

HWY_BEFORE_NAMESPACE();
namespace firth::HWY_NAMESPACE {

// The loss of a score s with sign y is log(1 + exp(-y s)). Summing it needs no logarithm per score:
// the factors are multiplied, and the product's exponent is moved into an integer as it grows.
class Logistic {
 public:
  Logistic() : mantissa_(hn::Set(kTag, 1)), exponent_(hn::Zero(kInts)), poison_(hn::Zero(kTag)) {}

  // Replaces each score by `rate` times the loss's downhill slope. One line of signs serves all, of
  // which those past `outputs` count as 0.
  HWY_INLINE void scores_to_steps(float* lines, std::size_t count, const std::int8_t* signs,
                                  std::size_t outputs, float rate) {
    V mantissa = mantissa_;
    V poison = poison_;
    Ints exponent = exponent_;
    const V one = hn::Set(kTag, 1);
    for (std::size_t at = 0; at < kLine; at += hn::MaxLanes(kTag)) {
      const V sign = hn::ConvertTo(
          kTag, hn::IfThenElseZero(
                    hn::FirstN(kInts, outputs - std::min(at, outputs)),
                    hn::PromoteTo(kInts, hn::LoadU(hn::Rebind<std::int8_t, Tag>(), signs + at))));
      const V to_power = hn::Mul(sign, hn::Set(kTag, -std::numbers::log2e_v<float>));
      const V scale = hn::Mul(sign, hn::Set(kTag, rate));
      for (std::size_t line = 0; line < count; ++line) {
        float* const scores = lines + line * kLine + at;
        const V power = hn::Mul(hn::Load(kTag, scores), to_power);
        poison = hn::Add(poison, power);
        const V odds = exp2(power);
        const V factor = hn::MulAdd(odds, hn::Abs(sign), one);
        hn::Store(hn::Div(hn::Mul(odds, scale), factor), kTag, scores);

        const Ints bits = hn::BitCast(kInts, hn::Mul(mantissa, factor));
        const Ints carry = hn::ShiftRight<23>(hn::Sub(bits, hn::BitCast(kInts, one)));
        exponent = hn::Add(exponent, carry);
        mantissa = hn::BitCast(kTag, hn::Sub(bits, hn::ShiftLeft<23>(carry)));
      }
    }
    mantissa_ = mantissa;
    poison_ = poison;
    exponent_ = exponent;
  }

  // NaN if any score was not finite.
  double loss() const {
    if (!std::isfinite(hn::GetLane(hn::SumOfLanes(kTag, poison_)))) return std::nan("");
    HWY_ALIGN float mantissas[kLine] = {};
    HWY_ALIGN std::int32_t exponents[kLine] = {};
    hn::Store(mantissa_, kTag, mantissas);
    hn::Store(exponent_, kInts, exponents);
    double sum = 0;
    for (std::size_t lane = 0; lane < hn::MaxLanes(kTag); ++lane) {
      sum += std::log(double{mantissas[lane]}) + exponents[lane] * std::numbers::ln2;
    }
    return sum;
  }

 private:
  using Tag = hn::CappedTag<float, kLine>;
  using IntTag = hn::RebindToSigned<Tag>;
  using V = hn::Vec<Tag>;
  using Ints = hn::Vec<IntTag>;
  static constexpr Tag kTag{};
  static constexpr IntTag kInts{};

  // To a relative 1e-5. Powers are held within 30 of zero, where the slope has long been flat, so
  // that squared gradients stay clear of the slow subnormal range.
  static HWY_INLINE V exp2(V power) {
    power = hn::Min(hn::Max(power, hn::Set(kTag, -30)), hn::Set(kTag, 30));
    const V rounder = hn::Set(kTag, 0x1.8p23F);  // Adding it leaves the integer in the low bits.
    const V rounded = hn::Add(power, rounder);
    const V x = hn::Sub(power, hn::Sub(rounded, rounder));
    V y = hn::MulAdd(x, hn::Set(kTag, 0.00958285F), hn::Set(kTag, 0.05590642F));
    y = hn::MulAdd(x, y, hn::Set(kTag, 0.24024099F));
    y = hn::MulAdd(x, y, hn::Set(kTag, 0.69312419F));  // NOLINT(*-std-numbers): fitted
    y = hn::MulAdd(x, y, hn::Set(kTag, 1));
    return hn::BitCast(
        kTag, hn::Add(hn::BitCast(kInts, y), hn::ShiftLeft<23>(hn::BitCast(kInts, rounded))));
  }

  V mantissa_;
  Ints exponent_;
  V poison_;
};

}  // namespace firth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
