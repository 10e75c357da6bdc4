#include "present/json.h"

#include "firth/classifier.h"
#include "model/internals.h"
#include "model/stored_guides.h"
#include "model/vector_tables.h"

namespace firth {

Json options_json(const Model& model) {
  Json options = file_of(model).section("options");
  options.erase("tokenizer_version");  // The rest can be given again, as flags or keywords.
  return options;
}

Json alignment_json(const Alignment& alignment) {
  Json changed = Json::array();
  for (const auto& [key, cosine] : alignment.changed)
    changed.push_back({{"key", key}, {"cosine", cosine}});
  return {
      {"shared", alignment.shared}, {"mean_cosine", alignment.mean_cosine}, {"changed", changed}};
}

Json named_scores_json(const TopicModel& model, const TopicScores& scores, bool held_out) {
  Json json = topic_scores_json(scores, held_out);
  for (std::size_t k = 0; const std::string& name : model.names()) {
    if (!name.empty()) json["topics"][k]["name"] = name;
    ++k;
  }
  return json;
}

Json info_json(const Model& model) {
  const ModelFile& file = file_of(model);
  Json info = {{"kind", model.kind()},
               {"format_version", file.version()},
               {"checkpoint", file.metadata().contains("checkpoint")},
               {"keys", model.size()}};
  if (has_topics(file)) {
    const TopicTables tables(file);
    info.update({{"topics", tables.topics()},
                 {"documents", tables.document_count()},
                 {"alpha", std::vector(tables.alpha().begin(), tables.alpha().end())},
                 {"beta", tables.beta()}});
    if (const auto names = topic_names(tables); any_name(names)) info["names"] = names;
  } else if (file.has_labels()) {
    const Classifier classifier(model);
    info.update({{"labels", classifier.labels()}, {"dim", classifier.dim()}});
  } else {
    info["dim"] = vector_table(file).width();
  }
  info.update({{"options", options_json(model)}, {"account", model.account()}});
  return info;
}

}  // namespace firth
