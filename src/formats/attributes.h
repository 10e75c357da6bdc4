// A table of attributes: a column of keys, such as items or nodes, and any others that describe
// them with categories, lists of those with '|' between them, or titles.
#pragma once

#include <algorithm>

#include "base/vocabulary.h"
#include "formats/row_tally.h"

namespace firth {

// The attributes of each of some keys, in compressed sparse rows.
struct AttributeLists {
  std::vector<std::uint64_t> offsets = {0};
  std::vector<Id> ids;  // A key's are distinct, and ascending.

  std::size_t size() const { return offsets.size() - 1; }
  std::span<const Id> operator[](std::size_t key) const {
    return std::span(ids).subspan(offsets[key], offsets[key + 1] - offsets[key]);
  }
  // Appends the next key's list, which may be in any order and have repeats.
  void add(std::vector<Id> list);
};

struct AttributeTable {
  KeyTable keys;  // In order of first appearance. The rows of one key add up.
  // Such as "brand=acme", without regard to letter case, and how many keys have each. A value of
  // several words gives an attribute for each word as well as for the whole.
  Vocabulary attributes;
  AttributeLists lists;
  std::vector<std::string> names;  // For each key, if the table has the column of names.
};

// The files need a header, in which `key` is found. `name_column` may be empty, or absent from the
// table. The caller reports the tally's warnings.
AttributeTable read_attributes(std::span<const Path> inputs, const Column& key,
                               const std::string& name_column, TableFormat format, RowTally& tally);

}  // namespace firth
