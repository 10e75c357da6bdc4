// Recommending, whatever the kind of model: a ranked list of its keys for each of some users.
#pragma once

#include "base/progress.h"
#include "search/search.h"

namespace firth {

using TakeList = std::function<void(std::string_view user, std::span<const Match> list)>;

// The options are checked, and if they ask for one list there are no inputs.
struct RecommendRequest {
  RecommendRequest(const ModelFile& of, const std::vector<Path>& paths,
                   const RecommendOptions& given, const Monitor& listener);

  bool is_for_one_list() const { return !options.user.empty() || !options.basket.empty(); }

  const ModelFile& model;
  const std::vector<Path>& inputs;
  const RecommendOptions& options;
  ProgressReporter reporter;
  const Monitor& monitor;
  Stopwatch stopwatch;
  Search search;  // The threads, and the keys that may be recommended.
};

// Writes the table of user, rank, item and score, with the items' names if they have any.
Account write_recommendations(const RecommendRequest& request, const Path& output);

}  // namespace firth
