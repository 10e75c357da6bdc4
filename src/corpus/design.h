// --covariates: from columns of the input to the design matrix of a regression.
#pragma once

#include "corpus/topic_guides.h"
#include "firth/monitor.h"
#include "formats/column_values.h"
#include "formats/columns.h"
#include "options/option.h"

namespace firth {

// The flag writes the list as a row of CSV.
Option covariates_option(std::vector<std::string>& list);

// Each name in the list may end in its type, as in "year:category".
std::vector<Column> covariate_columns(std::span<const std::string> list);

// `columns` have the values of those. A column whose type is not given is of numbers or dates if
// its values are, and otherwise a category.
Design make_design(std::span<const std::string> list, std::span<const ColumnValues> columns,
                   const Monitor& monitor);

}  // namespace firth
