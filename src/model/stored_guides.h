// A topic model's names, seed words and covariates in its file.
#pragma once

#include "base/matrix.h"
#include "corpus/topic_guides.h"
#include "model/topic_tables.h"

namespace firth {

// The arguments must outlive the draft. There are `coefficients` if there are covariates.
void add_guides(ModelDraft& draft, const TopicGuides& guides, const Matrix<float>* coefficients);

TopicGuides stored_guides(const TopicTables& tables);
Design stored_design(const TopicTables& tables);

// One for each topic, which is empty if it has none.
std::vector<std::string> topic_names(const TopicTables& tables);
bool any_name(std::span<const std::string> names);
// The headings of a table with a column for each topic, such as topic_0 and topic_1_space.
std::vector<std::string> topic_columns(const TopicTables& tables);

// A copy whose first topics have these names. Messages and checks still take it for the same file.
std::shared_ptr<const ModelFile> with_names(const ModelFile& model,
                                            std::span<const std::string> names);

}  // namespace firth
