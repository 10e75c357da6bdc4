#include "search/neighbour_table.h"

#include <algorithm>

#include "formats/table_writer.h"
#include "model/key_names.h"
#include "model/vector_tables.h"
#include "search/searcher.h"

namespace firth {

void for_each_neighbour(const ModelFile& model, const SearchRules& rules,
                        const std::function<void(Id key, std::size_t rank, Match)>& visit) {
  const auto trained = trained_flags(model).all();
  Searcher searcher(model, {}, rules, model.size() - std::ranges::count(trained, 0));
  for (Id next = 0; next < model.size();) {
    std::vector<Question> questions;
    for (; next < model.size() && questions.size() < searcher.batch(); ++next) {
      if (trained[next] != 0) questions.push_back({.plus = {next}});
    }
    const auto answers = searcher.find(questions);
    for (std::size_t q = 0; q < questions.size(); ++q) {
      for (std::size_t rank = 0; const Match& match : answers[q])
        visit(questions[q].plus[0], ++rank, match);
    }
  }
}

void write_neighbours(const ModelFile& model, const SearchRules& rules, Output& output) {
  using enum TableWriter::Type;
  std::vector<ColumnBuffer> columns = {
      {"key"}, {"rank", kInteger}, {"neighbour"}, {"score", kFloat}};
  const bool named = has_key_names(model);
  if (named) columns.insert(columns.end(), {{"name"}, {"neighbour_name"}});
  TableWriter table(output, std::move(columns));
  for_each_neighbour(model, rules, [&](Id key, std::size_t rank, Match match) {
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
