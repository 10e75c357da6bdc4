// The n-gram rows of a model with subwords. A word's vector is the mean of its own row, if it has
// one, and its n-grams' rows. Only the buckets in use have rows; any other counts as zeros.
#pragma once

#include "model/model_file.h"
#include "text/ngrams.h"

namespace firth {

inline const std::string kWordRowsTensor = "word_rows";
inline const std::string kNgramRowsTensor = "ngram_rows";
inline const std::string kNgramBucketsTensor = "ngram_buckets";

// A row of `kNgramBucketsTensor`, which is sorted by bucket.
struct BucketRow {
  std::uint32_t bucket;
  Id row;
};

inline bool has_subwords(const ModelFile& model) { return model.has(kNgramBucketsTensor); }

// Lists the buckets in the draft, and marks it as a format that knows of them. They must outlive
// it.
void add_bucket_tensor(ModelDraft& draft, std::span<const BucketRow> buckets);

// Valid while the model is. Threads may share it.
class Subwords {
 public:
  explicit Subwords(const ModelFile& model);

  const NgramHasher& hasher() const { return hasher_; }
  const TensorView<float>& ngram_rows() const { return rows_; }
  std::size_t size() const { return rows_.rows(); }
  BucketRow operator[](std::size_t i) const;  // By rising bucket.

  // For a word that has no row of its own.
  std::vector<float> vector_of(std::string_view word) const;

 private:
  const ModelFile& model_;
  NgramHasher hasher_{};
  TensorView<float> rows_;
  TensorView<std::uint32_t> buckets_;
};

}  // namespace firth
