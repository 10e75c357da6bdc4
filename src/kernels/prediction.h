// The inner loops of a classifier's prediction. They read rows where a model file has them: without
// padding, and at any address.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace firth {

struct PlainRows {
  std::span<const float> values;
  std::size_t width = 0;

  std::span<const float> operator[](std::size_t row) const {
    return values.subspan(row * width, width);
  }
};

// Adds the rows, each times its weight, or once if there are no weights. `sum` has room for
// `padded<float>(width)` numbers, and those past the width become meaningless.
void add_rows(PlainRows table, std::span<const std::uint32_t> rows, std::span<const float> weights,
              float* sum);

// Adds to each of the scores the dot product of `vector` and the start of one row, from `first` on.
void add_dots(PlainRows table, std::size_t first, std::span<const float> vector,
              std::span<float> scores);

// Which of 32 buckets have rows, and how many of all the buckets before them do.
struct BucketCell {
  static constexpr std::uint32_t kBuckets = 32;

  std::uint32_t bits = 0;
  std::uint32_t rows_before = 0;
};

// Replaces the buckets by the rows of those that have one, and returns their number. Rows count
// from `first_row`. Without an index, every bucket has one.
std::size_t find_bucket_rows(std::span<const BucketCell> index, std::uint32_t first_row,
                             std::span<std::uint32_t> buckets);

// The sum of exp(score - highest).
float sum_of_odds(std::span<const float> scores, float highest);

// Splits at white space and NUL, as fastText does. Writes where each token starts and ends, and
// returns the number of tokens. `borders` has room for two numbers for each token.
std::size_t find_tokens(std::string_view text, std::uint32_t* borders);

}  // namespace firth
