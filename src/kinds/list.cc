#include "kinds/list.h"

#include "base/fail.h"
#include "json/json.h"

namespace firth {

std::vector<const Kind*> all_kinds() {
  return []<class... Options>(const std::variant<Options...>&) {
    return std::vector{&kind_for(Options())...};
  }(ModelOptions());
}

const Kind& kind_of(const ModelOptions& options) {
  return std::visit([](const auto& own) -> const Kind& { return kind_for(own); }, options);
}

const Kind& kind_of(const ModelFile& model) {
  for (const Kind* const kind : all_kinds()) {
    if (kind->info.name == model.kind()) return *kind;
  }
  fail<DataError>("{} is a model of {}, which this Firth does not know; upgrade Firth",
                  model.name(), excerpt(model.kind()));
}

std::shared_ptr<const ModelFile> open_model(const Path& path) {
  return std::make_shared<const ModelFile>(
      File::open(path), [](const ModelFile& model) { return kind_of(model).info.keys; });
}

ModelOptions stored_options(const ModelFile& model) {
  const Kind& kind = kind_of(model);
  ModelOptions options = kind.info.defaults;
  options_from_json(model.section("options"), kind.flags(options));
  return options;
}

}  // namespace firth
