#include <algorithm>

#include "classify/strongest_words.h"
#include "json/json.h"
#include "json/result_json.h"
#include "report/page.h"
#include "report/views.h"

namespace firth {

Json classifier_view(const ModelFile& model, std::optional<ClassifierScores> scores) {
  constexpr std::size_t kShownLabels = 200;
  constexpr std::size_t kStrongWords = 15;
  const ClassifierTables tables(model);
  const auto strongest =
      strongest_words(tables, std::min(kShownLabels, tables.labels.size()), kStrongWords);
  Json view = {{"count", tables.labels.size()}};
  for (Id id = 0; id < strongest.size(); ++id) {
    Json label = {{"label", clipped(tables.labels[id])},
                  {"texts", tables.labels.counts()[id]},
                  {"words", Json::array()}};
    for (const auto [word, strength] : strongest[id])
      label["words"].push_back({clipped(model.key(word)), rounded(strength)});
    if (scores) {
      const auto own =
          std::ranges::find(scores->labels, tables.labels[id], &ClassifierScores::Label::label);
      if (own != scores->labels.end())
        label["scores"] = {{"precision", own->precision()},
                           {"recall", own->recall()},
                           {"f1", own->f1()},
                           {"given", own->given}};
    }
    view["labels"].push_back(std::move(label));
  }
  if (!scores) return view;
  scores->labels.clear();
  for (auto& confusion : scores->confusions)
    confusion = {clipped(confusion.given), clipped(confusion.predicted), confusion.texts};
  view["scores"] = *scores;
  return view;
}

}  // namespace firth
