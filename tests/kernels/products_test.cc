#include "embed/linear_algebra.h"
#include "kernels/targets.h"

namespace firth {
namespace {

Matrix<float> random_factors(std::size_t rows, std::size_t width) {
  Random random(rows, Stream::kTest, width);
  Matrix<float> matrix(rows, width);
  for (std::size_t row = 0; row < rows; ++row) {
    for (float& value : matrix[row]) value = random.uniform() - 0.5F;
  }
  return matrix;
}

FIRTH_ON_EVERY_TARGET(MatrixProducts);

TEST_P(MatrixProducts, MatchPlainLoopsInEveryShape) {
  for (const auto& [rows, width] : {std::pair(1, 1), {6, 19}, {9, 83}}) {
    const Matrix<float> left = random_factors(7, rows);
    const Matrix<float> right = random_factors(7, width);
    const Matrix<float> product = matrix_product(StridedMatrix::transpose_of(left), right, 2);
    ASSERT_EQ(product.rows(), rows);
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < width; ++column) {
        double sum = 0;
        for (std::size_t k = 0; k < 7; ++k) sum += double{left[k][row]} * right[k][column];
        EXPECT_NEAR(product[row][column], sum, 1e-6);
      }
    }
  }
}

TEST_P(MatrixProducts, RootsSquareToTheMatrixEvenIfItIsSingular) {
  constexpr std::size_t kDim = 20;
  for (const std::size_t rank : {2, 50}) {
    const Matrix<float> rows = random_factors(rank, kDim);
    const Matrix<float> matrix = matrix_product(StridedMatrix::transpose_of(rows), rows, 1);
    double ridge = 0;
    for (std::size_t d = 0; d < kDim; ++d) ridge += 1e-3 * matrix[d][d] / kDim;
    const auto [root, inverse] = square_roots(matrix, 1);
    const Matrix<float> square = matrix_product(StridedMatrix::of(root), root, 1);
    const Matrix<float> identity = matrix_product(StridedMatrix::of(root), inverse, 1);
    for (std::size_t i = 0; i < kDim; ++i) {
      for (std::size_t j = 0; j < kDim; ++j) {
        EXPECT_NEAR(square[i][j], matrix[i][j] + (i == j ? ridge : 0), 1e-4);
        EXPECT_NEAR(identity[i][j], i == j ? 1 : 0, 1e-3);
      }
    }
  }
}

}  // namespace
}  // namespace firth
