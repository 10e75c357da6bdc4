// Names that stand beside a model's keys, such as the titles of items.
#pragma once

#include "model/model_file.h"

namespace firth {

// A name for each key in turn, which may be empty.
class KeyNames {
 public:
  KeyNames() = default;
  explicit KeyNames(const ModelFile& model);

  void add(std::string_view name);
  // Adds nothing if no key has a name. This must outlive the draft.
  void add_tensors(ModelDraft& draft) const;

 private:
  std::string bytes_;
  std::vector<std::uint64_t> offsets_ = {0};
};

bool has_key_names(const ModelFile& model);
std::string_view key_name(const ModelFile& model, std::size_t id);  // Or empty.

}  // namespace firth
