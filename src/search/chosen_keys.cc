#include "search/chosen_keys.h"

#include "formats/csv_reader.h"
#include "io/lines.h"
#include "model/key_names.h"
#include "model/word_vectors.h"

namespace firth {

std::shared_ptr<const ModelFile> model_of_listed_keys(const ModelFile& model, const Path& list,
                                                      const Path& scratch, const Monitor& monitor) {
  Vocabulary keys;
  std::size_t missing = 0;
  std::string example;
  for_each_line(list, monitor, [&](std::string_view line, const Input&) {
    const char separator = separator_of(line);
    const CsvRow row(line, separator == ' ' ? '\t' : separator);
    const std::string_view key = model.find(line) ? line : row[0];
    if (key.empty()) return;
    if (find_vector(model, key)) {
      keys.add(key, 0);
    } else if (missing++ == 0) {
      example = excerpt(key);
    }
  });
  if (keys.size() == 0)
    fail<DataError>("{} lists no key that {} has a vector for", list.string(), model.name());
  if (missing > 0)
    warn(monitor, "{} has {} left out, such as {}", list.string(),
         plural(missing, "key that has no vector and is", "keys that have no vector and are"),
         example);

  ModelDraft draft(keys);
  KeyNames names;
  for (std::size_t id = 0; id < keys.size() && has_key_names(model); ++id)
    names.add(key_name(model, model.find_typed(keys.keys[id]).value()));
  names.add_tensors(draft);
  draft.tensors.push_back(streamed_tensor<float>(
      kVectorsTensor, {keys.size(), vector_table(model).width()}, [&](const Sink& sink) {
        for (std::size_t id = 0; id < keys.size(); ++id) {
          const std::vector<float> vector = find_vector(model, keys.keys[id]).value();
          sink(bytes_of(std::span(vector)));
        }
      }));
  return save_model(draft, {}, scratch);
}

}  // namespace firth
