#include "kinds/recommendation.h"

#include "formats/table_writer.h"
#include "kinds/list.h"
#include "model/key_names.h"
#include "options/event_options.h"

namespace firth {

RecommendRequest::RecommendRequest(const ModelFile& of, const std::vector<Path>& paths,
                                   const RecommendOptions& given, const Monitor& listener)
    : model(of),
      inputs(paths),
      options(given),
      reporter(listener, Progress::Stage::kSearching),
      monitor(reporter.monitor()),
      search(of, given, listener) {
  RecommendOptions copy = options;
  check(options_of(copy));
  if (is_for_one_list() && !inputs.empty())
    fail<OptionError>("--user and --basket ask for one list, and take no table of events");
}

Account write_recommendations(const RecommendRequest& request, const Path& output) {
  const ModelFile& model = request.model;
  for (const Path& input : files_named(request.inputs)) check_distinct(output, input);
  check_distinct(output, model.name());
  check_distinct(output, request.options.among);

  using enum TableWriter::Type;
  std::vector<ColumnBuffer> columns = {{"user"}, {"rank", kInteger}, {"item"}, {"score", kFloat}};
  const bool named = has_key_names(model);
  if (named) columns.push_back({"name"});
  Output file(output, Compression::kByName);
  TableWriter table(file, std::move(columns));
  Account account =
      kind_of(model).recommend(request, [&](std::string_view user, std::span<const Match> list) {
        for (std::int64_t rank = 1; const Match& match : list) {
          table.add_text(user);
          table.add_integer(rank++);
          table.add_text(model.key(match.id));
          table.add_float(match.score, 6);
          if (named) table.add_text(key_name(model, match.id));
        }
      });
  table.finish();
  file.commit();
  account.seconds.total = request.stopwatch.seconds();
  return account;
}

}  // namespace firth
