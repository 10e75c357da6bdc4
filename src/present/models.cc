#include "present/models.h"

#include "api/import.h"
#include "kinds/topics/guides.h"

namespace firth {

Model import_model(const Path& input, const Path& output, const Monitor& monitor) {
  return import_file(input, output, true, monitor);
}

TopicModel named_from(const TopicModel& model, const Path& path, const Monitor& monitor) {
  std::vector<std::string> names = model.names();
  rename_topics(names, path, monitor);
  return model.named(names);
}

}  // namespace firth
