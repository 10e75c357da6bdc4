#include "search/neighbour_table.h"

#include <algorithm>

#include "base/progress.h"
#include "formats/table_writer.h"
#include "model/key_names.h"
#include "model/vector_tables.h"

namespace firth {

void for_each_neighbour(const ModelFile& model, std::size_t top, Among among, std::size_t threads,
                        const std::function<void(Id key, std::size_t rank, Match)>& visit) {
  const auto trained = trained_flags(model).all();
  const std::size_t at_once =
      std::clamp<std::size_t>((1 << 22) / std::min(top, among.count), 1, 2048);
  ProgressCounter progress(Progress::Stage::kSearching, model.size());
  for (Id next = 0; next < model.size();) {
    std::vector<Question> questions;
    for (; next < model.size() && questions.size() < at_once; ++next) {
      if (trained[next] != 0) questions.push_back({.plus = {next}});
    }
    const auto answers = find_neighbours(model, questions, top, among, threads);
    for (std::size_t q = 0; q < questions.size(); ++q) {
      for (std::size_t rank = 0; const Match& match : answers[q])
        visit(questions[q].plus[0], ++rank, match);
    }
    progress.set(next);
  }
}

void write_neighbours(const ModelFile& model, std::size_t top, Among among, std::size_t threads,
                      Output& output) {
  using enum TableWriter::Type;
  std::vector<ColumnBuffer> columns = {
      {"key"}, {"rank", kInteger}, {"neighbour"}, {"score", kFloat}};
  const bool named = has_key_names(model);
  if (named) columns.insert(columns.end(), {{"name"}, {"neighbour_name"}});
  TableWriter table(output, std::move(columns));
  for_each_neighbour(model, top, among, threads, [&](Id key, std::size_t rank, Match match) {
    table.add_text(model.key(key));
    table.add_integer(static_cast<std::int64_t>(rank));
    table.add_text(model.key(match.id));
    table.add_float(match.score, 6);
    if (!named) return;
    table.add_text(key_name(model, key));
    table.add_text(key_name(model, match.id));
  });
  table.finish();
}

}  // namespace firth
