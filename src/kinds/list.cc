#include "kinds/list.h"

#include "base/fail.h"
#include "classify/fasttext_files.h"
#include "json/json.h"
#include "model/fasttext_reader.h"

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
  const File file = File::open(path);
  std::int32_t magic = 0;
  if (std::filesystem::is_regular_file(path) && file.size() >= sizeof magic)
    file.read_at(0, std::span(&magic, 1));
  if (magic == kFasttextMagic) {
    if (Input input(path); is_fasttext_classifier(input))
      return import_fasttext_classifier(input, kind_for(ClassifierOptions()).info, {},
                                        default_scratch({}));
  }
  return std::make_shared<const ModelFile>(
      file, [](const ModelFile& model) { return kind_of(model).info.keys; });
}

OptionList recorded_options(ModelOptions& options) {
  OptionList list = kind_of(options).flags(options);
  if (auto* const text = options_as<TextOptions>(options))
    list.push_back(tokenizer_version_option(text->tokenizer_version));
  return list;
}

ModelOptions stored_options(const ModelFile& model) {
  ModelOptions options = kind_of(model).info.defaults;
  options_from_json(model.section("options"), recorded_options(options));
  return options;
}

}  // namespace firth
