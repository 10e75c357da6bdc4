// Keys with their counts, as a model file holds them. They are looked up where they lie.
#pragma once

#include "base/vocabulary.h"
#include "model/tensor_file.h"

namespace firth {

// The tensors' names start with `prefix`. The vocabulary must outlive them.
std::vector<Tensor> key_tensors(const Vocabulary& vocabulary, const std::string& prefix);

// Valid while its file is.
class StoredKeys {
 public:
  StoredKeys() = default;
  StoredKeys(const TensorFile& file, const std::string& prefix);

  std::size_t size() const { return counts_.size(); }
  std::string_view operator[](std::size_t id) const;
  const TensorView<std::uint64_t>& counts() const { return counts_; }
  std::optional<Id> find(std::string_view key) const;
  Vocabulary vocabulary() const;

 private:
  const TensorFile* file_ = nullptr;
  TensorView<std::uint64_t> counts_;
  TensorView<char> bytes_;
  TensorView<std::uint64_t> offsets_;
  TensorView<std::uint64_t> index_;
};

}  // namespace firth
