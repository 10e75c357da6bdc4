#include "model/stored_keys.h"

namespace firth {

std::vector<Tensor> key_tensors(const Vocabulary& vocabulary, const std::string& prefix) {
  return {tensor_of(prefix + "counts", std::span(vocabulary.counts)),
          tensor_of(prefix + "keys.offsets", vocabulary.keys.offsets()),
          tensor_of(prefix + "keys.index", vocabulary.keys.index()),
          tensor_of(prefix + "keys.bytes", std::span(vocabulary.keys.bytes()))};
}

StoredKeys::StoredKeys(const TensorFile& file, const std::string& prefix)
    : file_(&file),
      counts_(file.view<std::uint64_t>(prefix + "counts")),
      bytes_(file.view<char>(prefix + "keys.bytes")),
      offsets_(file.view<std::uint64_t>(prefix + "keys.offsets")),
      index_(file.view<std::uint64_t>(prefix + "keys.index")) {
  if (offsets_.size() != size() + 1) file.fail_damaged("its keys and counts differ in number");
}

std::string_view StoredKeys::operator[](std::size_t id) const {
  const auto ends = offsets_.slice(id, 2);
  return bytes_of(bytes_.slice(ends[0], ends[1] - ends[0]));
}

std::optional<Id> StoredKeys::find(std::string_view key) const {
  const std::size_t at = probe(
      key, hash(key), index_.size(), [this](std::size_t cell) { return index_[cell]; },
      [this](Id id) { return (*this)[id]; });
  if (at == index_.size() || index_[at] == 0) return std::nullopt;
  return static_cast<Id>(index_[at]) - 1;
}

Vocabulary StoredKeys::vocabulary() const {
  Vocabulary result;
  for (std::size_t id = 0; id < size(); ++id) {
    if (result.add((*this)[id], counts_[id]) != id) file_->fail_damaged("it repeats a key");
  }
  return result;
}

}  // namespace firth
