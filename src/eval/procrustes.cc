#include "eval/procrustes.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/interruption.h"

namespace firth {
namespace {

using Columns = std::vector<std::vector<double>>;

double inner(const std::vector<double>& a, const std::vector<double>& b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
}

// One-sided Jacobi (Hestenes, 1958): turns pairs of the columns of `u` until all are orthogonal,
// and those of `v` alike. If `v` starts as the identity, the matrix was U V^T.
void orthogonalize(Columns& u, Columns& v) {
  constexpr int kMostSweeps = 40;
  bool turned = true;
  for (int sweep = 0; turned && sweep < kMostSweeps; ++sweep) {
    turned = false;
    for (std::size_t p = 0; p < u.size(); ++p) {
      Interruption::point();
      for (std::size_t q = p + 1; q < u.size(); ++q) {
        const double pp = inner(u[p], u[p]);
        const double qq = inner(u[q], u[q]);
        const double pq = inner(u[p], u[q]);
        if (std::abs(pq) <= 1e-9 * std::sqrt(pp * qq)) continue;
        turned = true;
        const double zeta = (qq - pp) / (2 * pq);
        const double tangent = std::copysign(1.0, zeta) / (std::abs(zeta) + std::hypot(1.0, zeta));
        const double cosine = 1 / std::hypot(1.0, tangent);
        for (Columns* columns : {&u, &v}) {
          double* const a = (*columns)[p].data();
          double* const b = (*columns)[q].data();
          for (std::size_t i = 0; i < u.size(); ++i) {
            const double old = a[i];
            a[i] = cosine * (old - tangent * b[i]);
            b[i] = cosine * (b[i] + tangent * old);
          }
        }
      }
    }
  }
}

}  // namespace

// With products = U S V^T, the rotation is U V^T.
Matrix<float> best_rotation(std::span<const double> products, std::size_t dim) {
  // A trace of the identity gives the matrix full rank, and leaves alone the directions that no
  // pair has.
  const double trace = 1e-9 * (1 + std::sqrt(std::transform_reduce(products.begin(), products.end(),
                                                                   products.begin(), 0.0)));
  Columns u(dim, std::vector<double>(dim));
  Columns v = u;
  for (std::size_t column = 0; column < dim; ++column) {
    for (std::size_t row = 0; row < dim; ++row) u[column][row] = products[row * dim + column];
    u[column][column] += trace;
    v[column][column] = 1;
  }
  orthogonalize(u, v);
  Matrix<float> rotation(dim, dim);
  for (std::size_t k = 0; k < dim; ++k) {
    const double length = std::sqrt(inner(u[k], u[k]));
    for (std::size_t row = 0; row < dim; ++row) {
      for (std::size_t column = 0; column < dim; ++column)
        rotation[row][column] += static_cast<float>(u[k][row] / length * v[k][column]);
    }
  }
  return rotation;
}

void rotate(std::span<const float> from, const Matrix<float>& rotation, std::span<float> to) {
  std::ranges::fill(to, 0.0F);
  for (std::size_t row = 0; row < from.size(); ++row) {
    const float* const axis = rotation[row].data();
    const float along = from[row];
    for (std::size_t column = 0; column < to.size(); ++column) to[column] += along * axis[column];
  }
}

}  // namespace firth
