// The options of a search for neighbours, checked and with their list of keys read.
#pragma once

#include "options/option_lists.h"
#include "search/key_lists.h"
#include "search/neighbours.h"

namespace firth {

struct Search {
  Search(const ModelFile& file, SearchOptions options, const Monitor& monitor)
      : threads(checked_threads(options.threads)), among{file.size()} {
    check(options_of(options));
    if (options.among.empty()) return;
    allowed = read_key_list(file, options.among, monitor);
    among = {allowed.size(), allowed};
  }

  std::size_t threads;
  std::vector<Id> allowed;
  Among among;
};

}  // namespace firth
