// --covariates: from columns of the input to the design matrix of a regression.
#pragma once

#include "corpus/topic_guides.h"
#include "firth/monitor.h"
#include "formats/column_values.h"
#include "formats/columns.h"

namespace firth {

// The list has columns with commas between. Each may end in its type, as in "year:category".
std::vector<Column> covariate_columns(const std::string& list);

// `columns` have the values of those. A column whose type is not given is of numbers or dates if
// its values are, and otherwise a category.
Design make_design(const std::string& list, std::span<const ColumnValues> columns,
                   const Monitor& monitor);

}  // namespace firth
