#include "present/flags.h"

#include "kinds/list.h"
#include "model/internals.h"

namespace firth {

std::vector<KindInfo> kinds() {
  std::vector<KindInfo> all;
  for (const Kind* const kind : all_kinds()) all.push_back(kind->info);
  return all;
}

const KindInfo& kind_info(const Model& model) { return kind_of(file_of(model)).info; }

OptionList kind_flags(ModelOptions& options) { return kind_of(options).flags(options); }

}  // namespace firth
