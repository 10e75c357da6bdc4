// The logistic loss and its gradient, a vector of scores at a time.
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
  Logistic() : mantissa_(splat(1)), exponent_(hn::Zero(kInts)), poison_(splat(0)) {}

  // Replaces each score by `rate` times the loss's downhill slope. One line of signs serves all, of
  // which those past `outputs` count as 0. A vector may span two lines, so their room must be even.
  HWY_INLINE void scores_to_errors(float* lines, std::size_t count, const std::int8_t* signs,
                                   std::size_t outputs, float rate) {
    Floats mantissa = mantissa_;
    Floats poison = poison_;
    Ints exponent = exponent_;
    const Floats one = splat(1);
    for (std::size_t first = 0; first < kLine; first += kLanes) {
      const Floats all = load_signs(LineTag(), signs + first, outputs - std::min(first, outputs));
      for (std::size_t at = first, end = count * kLine; at < end; at += std::max(kLine, kLanes)) {
        Floats sign = all;
        if constexpr (kLanes > kLine) sign = hn::IfThenElseZero(hn::FirstN(kFloats, end - at), all);
        const Floats power =
            hn::Mul(load(lines + at), hn::Mul(sign, splat(-std::numbers::log2e_v<float>)));
        poison = hn::Add(poison, power);
        const Floats odds = exp2(power);
        const Floats factor = hn::MulAdd(odds, hn::Abs(sign), one);
        store(hn::Div(hn::Mul(odds, hn::Mul(sign, splat(rate))), factor), lines + at);

        const Ints bits = hn::BitCast(kInts, hn::Mul(mantissa, factor));
        const Ints carry = hn::ShiftRight<23>(hn::Sub(bits, hn::BitCast(kInts, one)));
        exponent = hn::Add(exponent, carry);
        mantissa = hn::BitCast(kFloats, hn::Sub(bits, hn::ShiftLeft<23>(carry)));
      }
    }
    mantissa_ = mantissa;
    poison_ = poison;
    exponent_ = exponent;
  }

  // NaN if any score was not finite.
  double loss() const {
    if (!std::isfinite(sum_of(poison_))) return std::nan("");
    HWY_ALIGN float mantissas[kLanes];
    HWY_ALIGN std::int32_t exponents[kLanes];
    store(mantissa_, mantissas);
    hn::Store(exponent_, kInts, exponents);
    double sum = 0;
    for (std::size_t lane = 0; lane < kLanes; ++lane)
      sum += std::log(double{mantissas[lane]}) + exponents[lane] * std::numbers::ln2;
    return sum;
  }

 private:
  using LineTag = hn::CappedTag<float, kLine>;

  template <class D>
  static HWY_INLINE Floats load_signs(D tag, const std::int8_t* signs, std::size_t count) {
    const hn::RebindToSigned<D> ints;
    const auto all = hn::PromoteTo(ints, hn::LoadU(hn::Rebind<std::int8_t, D>(), signs));
    // Masking the integers instead crashes g++ 13.
    const auto line = hn::IfThenElseZero(hn::FirstN(tag, count), hn::ConvertTo(tag, all));
    if constexpr (hn::MaxLanes(D()) < kLanes) {
      return Combine(kFloats, line, line);
    } else {
      return line;
    }
  }

  // To a relative 1e-5. Powers are held within 30 of zero, where the slope has long been flat, so
  // that squared gradients stay clear of the slow subnormal range.
  static HWY_INLINE Floats exp2(Floats power) {
    power = hn::Min(hn::Max(power, splat(-30)), splat(30));
    const Floats rounder = splat(0x1.8p23F);  // Adding it leaves the integer in the low bits.
    const Floats rounded = hn::Add(power, rounder);
    const Floats x = hn::Sub(power, hn::Sub(rounded, rounder));
    Floats y = hn::MulAdd(x, splat(0.00958285F), splat(0.05590642F));
    y = hn::MulAdd(x, y, splat(0.24024099F));
    y = hn::MulAdd(x, y, splat(0.69312419F));  // NOLINT(*-std-numbers): fitted
    y = hn::MulAdd(x, y, splat(1));
    return hn::BitCast(
        kFloats, hn::Add(hn::BitCast(kInts, y), hn::ShiftLeft<23>(hn::BitCast(kInts, rounded))));
  }

  Floats mantissa_;
  Ints exponent_;
  Floats poison_;
};

}  // namespace firth::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
