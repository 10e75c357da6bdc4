// Files that list some of a model's keys, alone or with labels.
#pragma once

#include "model/model_file.h"

namespace firth {

// A key on each line, or in the first column of a table. Those that the model has, in order.
std::vector<Id> read_key_list(const ModelFile& model, const Path& path, const Monitor& monitor);

struct Labelled {
  std::size_t listed = 0;                // Distinct keys, in the model or not.
  std::vector<std::string> names;        // Of the labels, as each was first spelled.
  std::map<Id, std::vector<Id>> of_key;  // For the trained keys. Labels are numbered from 0.
};

// A key and its labels on each line. A key may have several lines. A row whose cell of labels is
// empty leaves its key unlabelled.
Labelled read_labels(const ModelFile& model, const Path& path, const Monitor& monitor);

}  // namespace firth
