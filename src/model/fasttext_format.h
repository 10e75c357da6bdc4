// fastText's .bin: little-endian and unpadded. The header is followed by each entry's bytes, a NUL,
// an i64 count and a byte for its type; then by the input matrix, with the words' rows before the
// buckets'; and then by the output matrix.
#pragma once

#include <cstdint>
#include <string_view>

namespace firth {

inline constexpr std::int32_t kFasttextMagic = 793712314;

struct [[gnu::packed]] FasttextHeader {
  static constexpr std::int32_t kHierarchical = 1;
  static constexpr std::int32_t kNegativeSampling = 2;
  static constexpr std::int32_t kSoftmax = 3;
  static constexpr std::int32_t kOneVsAll = 4;
  static constexpr std::int32_t kCbow = 1;
  static constexpr std::int32_t kSkipgram = 2;
  static constexpr std::int32_t kSupervised = 3;

  std::int32_t magic = kFasttextMagic;
  std::int32_t version = 12;
  std::int32_t dim = 0;
  std::int32_t window = 5;
  std::int32_t epochs = 5;
  std::int32_t min_count = 5;
  std::int32_t negatives = 5;
  std::int32_t word_ngrams = 1;
  std::int32_t loss = kNegativeSampling;
  std::int32_t model = kSkipgram;
  std::int32_t buckets = 0;
  std::int32_t min_n = 0;
  std::int32_t max_n = 0;
  std::int32_t rate_update_interval = 100;  // floret puts two more numbers before this one.
  double subsample = 1e-4;
  std::int32_t entries = 0;
  std::int32_t words = 0;
  std::int32_t labels = 0;
  std::int64_t tokens = 0;
  std::int64_t kept_buckets = -1;  // All of them. Only quantising drops any.
};

struct [[gnu::packed]] FasttextMatrix {
  std::uint8_t quantised = 0;
  std::int64_t rows = 0;
  std::int64_t columns = 0;
};

}  // namespace firth
