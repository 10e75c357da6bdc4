#include "embed/postprocessor.h"

#include <cmath>
#include <numeric>

#include "base/hash.h"
#include "embed/linear_algebra.h"

namespace firth {
namespace {

constexpr std::size_t kRowsPerProduct = 64;  // So few that they stay in the cache.

std::vector<float> weighted_mean_row(std::span<const float> rows, std::span<const double> shares) {
  std::vector<double> mean(rows.size() / shares.size());
  for (std::size_t row = 0; row < shares.size(); ++row) {
    for (std::size_t d = 0; d < mean.size(); ++d)
      mean[d] += shares[row] * rows[row * mean.size() + d];
  }
  return {mean.begin(), mean.end()};
}

}  // namespace

// Each row of the sample is scaled by the root of its share. The product of one such matrix's
// transpose and another is then a weighted mean of outer products.
Postprocessor::Postprocessor(const WordSample& sample, float output_share, std::size_t threads)
    : dim_(sample.inputs.size() / sample.weights.size()), output_share_(output_share) {
  std::vector<double> shares = sample.weights;
  const double total = std::reduce(shares.begin(), shares.end());
  for (double& share : shares) share /= total;
  centre_ = weighted_mean_row(sample.inputs, shares);
  mean_ = weighted_mean_row(sample.outputs, shares);
  for (std::size_t d = 0; d < dim_; ++d) mean_[d] = centre_[d] + output_share * mean_[d];

  Matrix<float> sums(shares.size(), dim_);
  Matrix<float> inputs(shares.size(), dim_);
  double input_variance = 0;
  for (std::size_t row = 0; row < shares.size(); ++row) {
    const auto root = static_cast<float>(std::sqrt(shares[row]));
    centred_sum(&sample.inputs[row * dim_], &sample.outputs[row * dim_], sums[row]);
    for (float& value : sums[row]) value *= root;
    const std::span<float> input = inputs[row];
    for (std::size_t d = 0; d < dim_; ++d) {
      input[d] = root * sample.inputs[row * dim_ + d];
      const double deviation = input[d] - root * centre_[d];
      input_variance += deviation * deviation;
    }
  }
  const auto moments = [&](const Matrix<float>& left, const Matrix<float>& right) {
    return matrix_product(StridedMatrix::transpose_of(left), right, threads);
  };

  // The covariance to the power -1/8. The power -1/2 would whiten fully, and raise the directions
  // that are mostly noise to the level of the rest.
  const Matrix<float> fourth_root =
      square_roots(square_roots(moments(sums, sums), threads).root, threads).root;
  whitening_ = square_roots(fourth_root, threads).inverse;

  // The vectors keep the spread of the input rows, so that the usual rates suit them under --init.
  Matrix<float> whitened = matrix_product(StridedMatrix::of(sums), whitening_, threads);
  double variance = 0;
  for (std::size_t row = 0; row < shares.size(); ++row) variance += squared_length(whitened[row]);
  const auto scale = static_cast<float>(std::sqrt(input_variance / variance));
  for (std::size_t row = 0; row < dim_; ++row) {
    for (float& value : whitening_[row]) value *= scale;
  }

  // Least squares gives the B for which (vector + centre) B is nearest to the input row. The output
  // rows are multiplied by its transpose.
  for (std::size_t row = 0; row < shares.size(); ++row) {
    const auto root = static_cast<float>(std::sqrt(shares[row]));
    const std::span<float> vector = whitened[row];
    for (std::size_t d = 0; d < dim_; ++d) vector[d] = scale * vector[d] + root * centre_[d];
  }
  const Matrix<float> inverse_root = square_roots(moments(whitened, whitened), threads).inverse;
  output_map_ = matrix_product(
      StridedMatrix::of(moments(inputs, whitened)),
      matrix_product(StridedMatrix::of(inverse_root), inverse_root, threads), threads);
}

void Postprocessor::centred_sum(const float* input, const float* output,
                                std::span<float> sum) const {
  for (std::size_t d = 0; d < dim_; ++d) sum[d] = input[d] + output_share_ * output[d] - mean_[d];
}

// --init adds the centre, and subtracts it again when it saves. After one such round trip another
// changes no bit (Reiser and Knuth, 1975), so a word that the new text lacks stays exactly the
// same.
void Postprocessor::stream_vectors(StridedMatrix inputs, StridedMatrix outputs,
                                   const Sink& sink) const {
  Matrix<float> sums(kRowsPerProduct, dim_);
  Matrix<float> vectors(kRowsPerProduct, dim_);
  for (std::size_t first = 0; first < inputs.rows; first += kRowsPerProduct) {
    const std::size_t count = std::min(kRowsPerProduct, inputs.rows - first);
    for (std::size_t i = 0; i < count; ++i)
      centred_sum(inputs.row(first + i), outputs.row(first + i), sums[i]);
    multiply_rows(StridedMatrix::of(sums), whitening_, {0, count}, vectors);
    for (std::size_t i = 0; i < count; ++i) {
      const std::span<float> vector = vectors[i];
      for (std::size_t d = 0; d < dim_; ++d) vector[d] = (vector[d] + centre_[d]) - centre_[d];
      sink(bytes_of(vector));
    }
  }
}

void Postprocessor::stream_outputs(StridedMatrix outputs, const Sink& sink) const {
  Matrix<float> mapped(kRowsPerProduct, dim_);
  for (std::size_t first = 0; first < outputs.rows; first += kRowsPerProduct) {
    const std::size_t count = std::min(kRowsPerProduct, outputs.rows - first);
    multiply_rows({outputs.row(first), count, outputs.row_stride}, output_map_, {0, count}, mapped);
    for (std::size_t i = 0; i < count; ++i) sink(bytes_of(mapped[i]));
  }
}

}  // namespace firth
