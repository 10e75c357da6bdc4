#include "model/key_names.h"

namespace firth {
namespace {

const std::string kKeyNameBytes = "key_names.bytes";
const std::string kKeyNameOffsets = "key_names.offsets";

}  // namespace

KeyNames::KeyNames(const ModelFile& model) {
  for (std::size_t id = 0; id < model.size(); ++id) add(key_name(model, id));
}

void KeyNames::add(std::string_view name) {
  bytes_ += name;
  offsets_.push_back(bytes_.size());
}

void KeyNames::add_tensors(ModelDraft& draft) const {
  if (bytes_.empty()) return;
  draft.tensors.push_back(tensor_of(kKeyNameBytes, std::span(bytes_)));
  draft.tensors.push_back(tensor_of(kKeyNameOffsets, std::span(offsets_)));
}

bool has_key_names(const ModelFile& model) { return model.has(kKeyNameBytes); }

std::string_view key_name(const ModelFile& model, std::size_t id) {
  if (!has_key_names(model)) return "";
  const auto ends = model.view<std::uint64_t>(kKeyNameOffsets).slice(id, 2);
  return bytes_of(model.view<char>(kKeyNameBytes).slice(ends[0], ends[1] - ends[0]));
}

}  // namespace firth
