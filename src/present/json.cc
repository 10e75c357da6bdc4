#include "present/json.h"

#include "firth/classifier.h"
#include "model/internals.h"
#include "model/topic_tables.h"
#include "model/vector_tables.h"

namespace firth {

Json options_json(const Model& model) { return file_of(model).section("options"); }

Json alignment_json(const Alignment& alignment) {
  Json changed = Json::array();
  for (const auto& [key, cosine] : alignment.changed)
    changed.push_back({{"key", key}, {"cosine", cosine}});
  return {
      {"shared", alignment.shared}, {"mean_cosine", alignment.mean_cosine}, {"changed", changed}};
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
