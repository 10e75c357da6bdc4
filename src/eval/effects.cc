#include "eval/effects.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/fail.h"
#include "base/interruption.h"
#include "base/matrix.h"
#include "base/range.h"
#include "model/stored_guides.h"

namespace firth {
namespace {

constexpr double kNormalQuantile = 1.959964;  // Of 97.5%.
constexpr double kLeastPivot = 1e-9;          // As a share of the diagonal.

void add_scaled_row(std::span<double> to, double factor, std::span<const double> row) {
  for (std::size_t i = 0; i < to.size(); ++i) to[i] += factor * row[i];
}

// The matrices have a row for each row of the design, which here are the regression's predictors.
class ShareRegression {
 public:
  ShareRegression(const TopicTables& tables, const Design& design)
      : tables_(tables),
        design_(design),
        inverse_(design.all_rows(), design.all_rows()),
        slopes_(design.all_rows(), tables.topics()),
        documents_(design.all_rows()),
        variances_(tables.topics()) {
    for (Id document = 0; document < tables.document_count(); ++document) {
      if (!tables.assignments(document).empty()) by_profile_.push_back(document);
    }
    std::ranges::stable_sort(by_profile_, {}, [&](Id d) { return design.profile_of[d]; });
  }

  // Returns which covariates it could use.
  std::vector<bool> fit() {
    Matrix<double> products(slopes_.rows(), slopes_.width());
    for_each_profile([&](const Profile& profile) {
      for (const auto [row, value] : profile.terms) {
        documents_[row] += profile.documents;
        add_scaled_row(products[row], value, profile.sums);
        for (const Term other : profile.terms)
          inverse_[row][other.row] += profile.documents * value * other.value;
      }
      add_scaled_row(variances_, 1 / static_cast<double>(by_profile_.size()), profile.squares);
    });
    for (std::size_t k = 0; k < variances_.size(); ++k)
      variances_[k] -= std::pow(products[0][k] / documents_[0], 2);
    std::vector<bool> used = invert();
    for (std::size_t row = 0; row < slopes_.rows(); ++row) {
      for (std::size_t other = 0; other < slopes_.rows(); ++other)
        add_scaled_row(slopes_[row], inverse_[row][other], products[other]);
    }
    return used;
  }

  const Matrix<double>& slopes() const { return slopes_; }
  double documents(std::size_t row) const { return documents_[row]; }

  // From a matrix of coefficients to one of the contrasts that `Effect` describes.
  Matrix<double> contrasts(const Matrix<double>& of_rows) const {
    Matrix<double> result(of_rows.rows(), of_rows.width());
    for (std::size_t i = 0; i < design_.covariates.size(); ++i) {
      const Range rows = rows_of(i);
      if (const Covariate& each = design_.covariates[i]; each.type != Covariate::Type::kCategory) {
        add_scaled_row(result[rows.first], 1 / each.scale, of_rows[rows.first]);
        continue;
      }
      std::vector<double> mean(of_rows.width());
      for (std::size_t row = rows.first; row < rows.last; ++row)
        add_scaled_row(mean, documents_[row] / documents_[0], of_rows[row]);
      for (std::size_t row = rows.first; row < rows.last; ++row) {
        const double factor = documents_[0] / std::max(1.0, documents_[0] - documents_[row]);
        add_scaled_row(result[row], factor, of_rows[row]);
        add_scaled_row(result[row], -factor, mean);
      }
    }
    return result;
  }

  Matrix<double> variances_of_contrasts() const {
    const Matrix<double> influence = contrasts(inverse_);
    Matrix<double> result(slopes_.rows(), slopes_.width());
    std::vector<double> errors(slopes_.width());
    for_each_profile([&](const Profile& profile) {
      std::ranges::fill(errors, 0);
      double leverage = 0;
      for (const auto [row, value] : profile.terms) {
        add_scaled_row(errors, value, slopes_[row]);
        leverage += value * profile.dot(inverse_[row]);
      }
      // A document that is fitted exactly, as the only one of its level is, has no residual.
      const bool is_exact = leverage > 1 - 1e-6;
      for (std::size_t k = 0; k < errors.size(); ++k) {
        const double squares =
            profile.squares[k] + errors[k] * (profile.documents * errors[k] - 2 * profile.sums[k]);
        errors[k] = std::max(0.0, is_exact ? variances_[k] : squares / std::pow(1 - leverage, 2));
      }
      for (std::size_t row = 1; row < result.rows(); ++row)
        add_scaled_row(result[row], std::pow(profile.dot(influence[row]), 2), errors);
    });
    return result;
  }

 private:
  struct Term {
    std::size_t row;
    double value;
  };
  struct Profile {
    std::vector<Term> terms;  // With the intercept.
    double documents = 0;
    std::vector<double> sums;  // Of each topic's shares, and of their squares.
    std::vector<double> squares;

    double dot(std::span<const double> row) const {
      double sum = 0;
      for (const Term term : terms) sum += term.value * row[term.row];
      return sum;
    }
  };

  Range rows_of(std::size_t covariate) const {
    return {design_.first_row(covariate), design_.first_row(covariate + 1)};
  }

  template <class Visit>
  void for_each_profile(const Visit& visit) const {
    const std::size_t width = design_.covariates.size();
    Profile profile;
    ShareCounter counter(tables_);
    for (auto next = by_profile_.begin(); next != by_profile_.end();) {
      Interruption::point();
      const Id number = design_.profile_of[*next];
      profile.terms.assign(1, {0, 1});
      for (std::size_t term = number * width; term < (number + 1) * width; ++term)
        profile.terms.push_back({design_.rows[term], design_.values[term]});
      profile.documents = 0;
      profile.sums.assign(slopes_.width(), 0);
      profile.squares = profile.sums;
      for (; next != by_profile_.end() && design_.profile_of[*next] == number; ++next) {
        ++profile.documents;
        for (const auto [topic, share] : counter.shares(*next)) {
          profile.sums[topic] += share;
          profile.squares[topic] += share * share;
        }
      }
      visit(profile);
    }
  }

  // Goodnight's sweep operator (1979), whose second application undoes the first.
  void sweep(std::size_t pivot) {
    Interruption::point();
    const double diagonal = std::exchange(inverse_[pivot][pivot], 1);
    for (double& cell : inverse_[pivot]) cell /= diagonal;
    for (std::size_t row = 0; row < inverse_.rows(); ++row) {
      if (row != pivot)
        add_scaled_row(inverse_[row], -std::exchange(inverse_[row][pivot], 0), inverse_[pivot]);
    }
  }

  // Inverts X'X without each category's commonest level, whose rows and columns become zeros.
  std::vector<bool> invert() {
    std::vector<bool> used;
    std::vector<std::size_t> swept = {0};
    sweep(0);
    for (std::size_t i = 0; i < design_.covariates.size(); ++i) {
      const Range rows = rows_of(i);
      const auto levels = std::span(documents_).subspan(rows.first, rows.size());
      const std::size_t base =
          design_.covariates[i].type == Covariate::Type::kCategory
              ? rows.first + (std::ranges::max_element(levels) - levels.begin())
              : 0;
      const std::size_t before = swept.size();
      bool is_free = true;
      for (std::size_t row = rows.first; row < rows.last && is_free; ++row) {
        if (row == base || documents_[row] == 0) continue;
        is_free = inverse_[row][row] > kLeastPivot * documents_[row];
        if (is_free) sweep(swept.emplace_back(row));
      }
      for (; !is_free && swept.size() > before; swept.pop_back()) sweep(swept.back());
      used.push_back(swept.size() > before);
    }
    Matrix<double> kept(inverse_.rows(), inverse_.rows());
    for (const std::size_t row : swept) {
      for (const std::size_t column : swept) kept[row][column] = inverse_[row][column];
    }
    inverse_ = std::move(kept);
    return used;
  }

  const TopicTables& tables_;
  const Design& design_;
  std::vector<Id> by_profile_;  // The documents that have words.
  Matrix<double> inverse_;
  Matrix<double> slopes_;
  std::vector<double> documents_;  // That have each row.
  std::vector<double> variances_;  // Of each topic's shares.
};

Matrix<double> prior_coefficients(const TopicTables& tables, std::size_t rows) {
  Matrix<double> matrix(rows, tables.topics());
  for (std::size_t row = 0; row < rows; ++row)
    std::ranges::copy(tables.coefficients().subspan(row * matrix.width(), matrix.width()),
                      matrix[row].begin());
  return matrix;
}

}  // namespace

std::vector<Effect> estimate_effects(const TopicTables& tables, const Monitor& monitor) {
  if (!tables.has_covariates()) return {};
  const Design design = stored_design(tables);
  ShareRegression regression(tables, design);
  const std::vector<bool> used = regression.fit();
  const Matrix<double> changes = regression.contrasts(regression.slopes());
  const Matrix<double> variances = regression.variances_of_contrasts();
  const Matrix<double> coefficients =
      regression.contrasts(prior_coefficients(tables, design.all_rows()));

  std::vector<Effect> effects;
  for (std::size_t i = 0; i < used.size(); ++i) {
    const Covariate& covariate = design.covariates[i];
    if (!used[i]) {
      warn(monitor,
           "the covariates before {} already tell some or all of it, so its effects cannot be told "
           "from theirs, and are left out",
           excerpt(covariate.name));
      continue;
    }
    const std::string unit = covariate.type == Covariate::Type::kDate ? "per year" : "per unit";
    for (std::size_t level = 0, row = design.first_row(i); level < covariate.rows();
         ++level, ++row) {
      if (regression.documents(row) == 0) continue;
      Effect& effect = effects.emplace_back(
          covariate.name, covariate.levels.empty() ? unit : covariate.levels[level],
          !covariate.levels.empty(), static_cast<std::uint64_t>(regression.documents(row)));
      effect.change.assign(changes[row].begin(), changes[row].end());
      effect.coefficient.assign(coefficients[row].begin(), coefficients[row].end());
      for (const double variance : variances[row])
        effect.margin.push_back(kNormalQuantile * std::sqrt(variance));
    }
  }
  return effects;
}

}  // namespace firth
