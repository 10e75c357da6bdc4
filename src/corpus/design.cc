#include "corpus/design.h"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <numeric>
#include <sstream>
#include <utility>

#include "base/fail.h"
#include "base/parse.h"
#include "formats/csv_reader.h"

namespace firth {
namespace {

using CovariateType = Covariate::Type;

constexpr std::size_t kMostDesignRows = 1000;  // The time for the effects grows with their cube.
constexpr double kSecondsPerYear = 365.2425 * 86400;

struct AskedCovariate {
  std::string name;
  std::optional<CovariateType> type;
};

std::string covariates_text(std::span<const std::string> list) {
  std::ostringstream row;
  for (std::string_view comma; const std::string& name : list) {
    row << std::exchange(comma, ",");
    if (CsvRow(name, ',')[0] == name) {
      row << name;
    } else {
      row << std::quoted(name, '"', '"');
    }
  }
  return row.str();
}

std::vector<AskedCovariate> parse_covariates(std::span<const std::string> list) {
  std::vector<AskedCovariate> all;
  for (const std::string& item : list) {
    AskedCovariate asked{item};
    for (std::size_t type = 0; type < Covariate::kTypeNames.size(); ++type) {
      const std::string ending = fmt::format(":{}", Covariate::kTypeNames[type]);
      if (item.ends_with(ending))
        asked = {item.substr(0, item.size() - ending.size()), static_cast<CovariateType>(type)};
    }
    if (asked.name.empty() || std::ranges::count(all, asked.name, &AskedCovariate::name) > 0)
      fail<OptionError>("--covariates must list different columns, not {}",
                        excerpt(covariates_text(list)));
    all.push_back(std::move(asked));
  }
  return all;
}

// The values that would be numbers but for their commas, as 1,5 and 1,500 would.
std::size_t numbers_with_commas(const KeyTable& values, std::span<const Id> bad) {
  return std::ranges::count_if(bad, [&](Id id) {
    std::string digits(values[id]);
    return std::erase(digits, ',') > 0 && parse_number<double>(digits);
  });
}

// Sets the type. Returns a number for each distinct value, or none for a category. A few faulty
// cells must not turn a column of numbers into hundreds of levels.
std::vector<double> choose_type(const AskedCovariate& asked, const KeyTable& values,
                                CovariateType& chosen) {
  for (const CovariateType type : {CovariateType::kNumber, CovariateType::kDate}) {
    if (asked.type.value_or(type) != type) continue;
    const bool of_dates = type == CovariateType::kDate;
    ParsedValues parsed = of_dates ? parse_as_dates(values) : parse_as_numbers(values);
    if (parsed.is_whole()) {
      chosen = type;
      for (double& number : parsed.numbers) number /= of_dates ? kSecondsPerYear : 1;
      return std::move(parsed.numbers);
    }
    const std::size_t nearly = parsed.good + numbers_with_commas(values, parsed.bad);
    if (parsed.bad.empty() || (!asked.type && nearly < parsed.bad.size())) continue;
    fail<DataError>(
        "--covariates: the column {} has {}, which is no {}; correct it, or name the column as {}",
        excerpt(asked.name), excerpt(values[parsed.bad[0]]),
        of_dates ? "date that is clear, such as 2024-12-31" : "number such as 1234.5",
        excerpt(asked.name + ":category"));
  }
  return {};
}

// What each distinct value adds to the design: a row within the covariate's own, and its factor.
struct Coding {
  std::vector<Id> rows;
  std::vector<float> factors;
};

Coding code_levels(Covariate& covariate, const KeyTable& values,
                   std::span<const double> documents) {
  std::vector<Id> order;
  for (Id value = 0; value < values.size(); ++value) {
    if (documents[value] > 0) order.push_back(value);
  }
  std::ranges::sort(order, {}, [&](Id value) {
    const double number = parse_number<double>(values[value]).value_or(0);
    return std::tuple(value == 0, std::isnan(number) ? 0 : number, values[value]);
  });
  Coding coding{std::vector<Id>(values.size()), std::vector<float>(values.size(), 1)};
  for (const Id value : order) {
    coding.rows[value] = static_cast<Id>(covariate.levels.size());
    covariate.levels.emplace_back(value == 0 ? "(none)" : values[value]);
  }
  if (order.size() < 2) covariate.scale = 0;
  return coding;
}

Coding code_numbers(Covariate& covariate, std::span<const double> numbers,
                    std::span<const double> documents, const Monitor& monitor) {
  const auto sum = [&](const auto& of) {
    return std::transform_reduce(
        numbers.begin(), numbers.end(), documents.begin(), 0.0, std::plus(),
        [&](double number, double times) { return std::isnan(number) ? 0 : times * of(number); });
  };
  const double known = sum([](double) { return 1; });
  const double mean = sum(std::identity()) / known;
  covariate.scale = std::sqrt(sum([&](double x) { return (x - mean) * (x - mean); }) / known);
  if (covariate.scale <= 1e-12 * std::abs(mean)) covariate.scale = 0;
  if (const double missing = std::reduce(documents.begin(), documents.end()) - known; missing > 0)
    warn(monitor, "{} no {}; its mean is used instead",
         plural(static_cast<std::uint64_t>(missing), "document has", "documents have"),
         excerpt(covariate.name));
  Coding coding{std::vector<Id>(numbers.size())};
  for (const double number : numbers) {
    const bool is_known = !std::isnan(number) && covariate.scale > 0;
    coding.factors.push_back(is_known ? static_cast<float>((number - mean) / covariate.scale) : 0);
  }
  return coding;
}

Coding add_covariate(const AskedCovariate& asked, const ColumnValues& column, Design& design,
                     const Monitor& monitor) {
  std::vector<double> documents(column.values.size());
  for (const Id value : column.value_of) ++documents[value];
  Covariate& covariate = design.covariates.emplace_back(asked.name);
  const std::vector<double> numbers = choose_type(asked, column.values, covariate.type);
  Coding coding = numbers.empty() ? code_levels(covariate, column.values, documents)
                                  : code_numbers(covariate, numbers, documents, monitor);
  if (covariate.scale == 0) {
    fail<DataError>(
        "--covariates: {} is {} in every document, so it explains nothing; leave it out",
        excerpt(asked.name), column.values.size() == 1 ? "empty" : "the same");
  }
  if (design.all_rows() > kMostDesignRows) {
    fail<DataError>(
        "--covariates: {} has {} different values, and all categories together may have about {}; "
        "merge its rare ones, or leave it out",
        excerpt(asked.name), covariate.rows(), kMostDesignRows);
  }
  for (Id& row : coding.rows)
    row += static_cast<Id>(design.first_row(design.covariates.size() - 1));
  return coding;
}

}  // namespace

Option covariates_option(std::vector<std::string>& list) {
  return {.name = "covariates",
          .help =
              "Let a document's prior depend on these columns of categories, numbers or dates; "
              "for files, folder",
          .placeholder = "A,B",
          .get = [&list] { return covariates_text(list); },
          .set =
              [&list](std::string_view text) {
                list = text.empty() ? std::vector<std::string>() : CsvRow(text, ',').strings();
              }};
}

std::vector<Column> covariate_columns(std::span<const std::string> list) {
  std::vector<Column> columns;
  for (const AskedCovariate& each : parse_covariates(list))
    columns.push_back({"covariate", "covariates", each.name});
  return columns;
}

Design make_design(std::span<const std::string> list, std::span<const ColumnValues> columns,
                   const Monitor& monitor) {
  Design design;
  std::vector<Coding> codings;
  for (const AskedCovariate& asked : parse_covariates(list))
    codings.push_back(add_covariate(asked, columns[codings.size()], design, monitor));
  if (codings.empty()) return design;

  KeyTable profiles;
  std::vector<Id> values(columns.size());
  for (std::size_t document = 0; document < columns[0].value_of.size(); ++document) {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = columns[i].value_of[document];
    design.profile_of.push_back(profiles.add(bytes_of(std::span(values))));
    for (std::size_t i = 0; design.profiles() < profiles.size(); ++i) {
      design.rows.push_back(codings[i].rows[values[i]]);
      design.values.push_back(codings[i].factors[values[i]]);
    }
  }
  return design;
}

}  // namespace firth
