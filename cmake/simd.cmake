# The SIMD targets of Highway that the kernels are not compiled for. Tiles are arrays of vectors,
# which need a known length: so SVE is used only where -msve-vector-bits makes it the baseline.
set(unused_simd_targets
  "HWY_SSSE3|HWY_RVV|HWY_SVE|HWY_SVE2|((HWY_SVE_256|HWY_SVE2_128)&~HWY_BASELINE_TARGETS)")
if(hwy_VERSION VERSION_GREATER 1.0.3)
  # The lower bits are later extensions of AVX-512, each of which would be one more copy to compile.
  string(APPEND unused_simd_targets "|(HWY_AVX3-1)")
endif()
