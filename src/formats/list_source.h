// Tables whose cells may hold lists, as Arrow's and Parquet's do.
#pragma once

#include "firth/records.h"

namespace firth {

class ListSource : public RecordSource {
 public:
  virtual void put_items_on_lines() = 0;
};

// Call it before the first row. A cell that holds a list then has a line for each item, since an
// item such as a label may hold spaces.
inline void put_list_items_on_lines(RecordSource& source) {
  if (auto* const lists = dynamic_cast<ListSource*>(&source)) lists->put_items_on_lines();
}

}  // namespace firth
