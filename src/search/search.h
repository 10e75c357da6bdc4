// The options of a search for neighbours, checked and with their list of keys read.
#pragma once

#include "options/option_lists.h"
#include "search/key_lists.h"
#include "search/neighbours.h"

namespace firth {

struct SearchRules {
  std::size_t top;
  Among among;
  std::size_t threads;
  std::optional<double> recall;      // If set, the search may be approximate, and must reach it.
  const Monitor* monitor = nullptr;  // It hears what recall was reached.
};

// Its rules are valid while it and the monitor are.
struct Search : SearchRules {
  Search(const ModelFile& file, SearchOptions options, const Monitor& listener)
      : SearchRules{.among = {file.size()},
                    .threads = checked_threads(options.threads),
                    .recall = options.recall,
                    .monitor = &listener} {
    check(options_of(options));
    top = std::min<std::size_t>(options.top, file.size());
    if (options.approximate && !recall) recall = kDefaultRecall;
    if (options.among.empty()) return;
    allowed = read_key_list(file, options.among, listener);
    among = {allowed.size(), allowed};
  }

  std::vector<Id> allowed;
};

}  // namespace firth
