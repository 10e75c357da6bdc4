#include "eval/analogies.h"

#include <algorithm>

#include "eval/caseless_keys.h"
#include "formats/entries.h"
#include "model/vector_tables.h"
#include "search/neighbours.h"

namespace firth {

AnalogyScores score_analogies(const ModelFile& model, const Path& path, std::size_t among,
                              std::size_t threads, const Monitor& monitor) {
  struct Expected {
    Id id;
    std::size_t section;
  };
  const CaselessKeys keys(model, among);
  AnalogyScores scores;
  std::vector<Question> questions;
  std::vector<Expected> expected;
  read_entries(path, "four words or ': section'", monitor, [&](const Fields& fields) {
    if (fields.empty() || fields[0].starts_with('#')) return false;
    if (fields[0].starts_with(':')) {
      std::string name;
      for (const std::string& field : fields) name += " " + field;
      name.erase(name.find_last_not_of(",;") + 1).erase(0, name.find_first_not_of(": "));
      scores.sections.emplace_back().section = name;
      return true;
    }
    if (fields.size() != 4) return false;
    if (scores.sections.empty()) scores.sections.emplace_back();
    ++scores.sections.back().questions;
    std::vector<Id> ids;
    for (const std::string& word : fields) {
      if (const auto id = find_trained(model, keys.first_spelling(word)); id && *id < among)
        ids.push_back(*id);
    }
    if (ids.size() == 4) {
      questions.push_back({.plus = {ids[1], ids[2]}, .minus = {ids[0]}});
      expected.push_back({ids[3], scores.sections.size() - 1});
    }
    return true;
  });

  const auto answers = find_neighbours(model, questions, keys.matters() ? 5 : 1, {among}, threads);
  for (std::size_t q = 0; q < answers.size(); ++q) {
    AnalogyScore& section = scores.sections[expected[q].section];
    ++section.covered;
    for (const Match& match : answers[q]) {
      const Id answer = model.find(keys.first_spelling(model.key(match.id))).value_or(match.id);
      // Another spelling of one of the question's words is no answer either.
      if (std::ranges::count(questions[q].plus, answer) > 0 || answer == questions[q].minus[0])
        continue;
      section.correct += answer == expected[q].id ? 1 : 0;
      break;
    }
  }
  const auto set_accuracy = [](AnalogyScore& score) {
    if (score.covered > 0)
      score.accuracy = static_cast<double>(score.correct) / static_cast<double>(score.covered);
  };
  for (AnalogyScore& section : scores.sections) {
    set_accuracy(section);
    scores.total.questions += section.questions;
    scores.total.covered += section.covered;
    scores.total.correct += section.correct;
  }
  set_accuracy(scores.total);
  return scores;
}

}  // namespace firth
