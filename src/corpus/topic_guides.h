// What a user gives a topic model beside its text: names, seed words and covariates.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "base/id.h"

namespace firth {

struct Seed {
  static constexpr std::uint32_t kMostWeight = 1 << 28;

  Id word;
  std::uint32_t topic;
  std::uint32_t weight;  // In tokens.
};

// A column of the input. It has one row of coefficients, or one for each level of a category.
struct Covariate {
  enum class Type : std::uint8_t { kCategory, kNumber, kDate };
  static constexpr std::array<std::string_view, 3> kTypeNames = {"category", "number", "date"};

  std::string name;
  Type type = Type::kCategory;
  std::vector<std::string> levels;
  // A number, or a date in years, is standardised. This is its standard deviation.
  double scale = 1;

  std::size_t rows() const { return type == Type::kCategory ? levels.size() : 1; }
};

// The design matrix, as `DocumentPriors` has it. Row 0 is the intercept.
struct Design {
  std::vector<Covariate> covariates;
  std::vector<Id> rows;
  std::vector<float> values;
  std::vector<Id> profile_of;

  std::size_t profiles() const { return rows.size() / covariates.size(); }
  // The first row of a covariate; or, past the last, the number of rows.
  std::size_t first_row(std::size_t covariate) const {
    std::size_t row = 1;
    for (std::size_t i = 0; i < covariate; ++i) row += covariates[i].rows();
    return row;
  }
  std::size_t all_rows() const { return first_row(covariates.size()); }
};

// All ranks have the same.
struct TopicGuides {
  std::vector<std::string> names;  // Of the first topics. Any may be empty.
  std::vector<Seed> seeds;
  Design design;
};

}  // namespace firth
