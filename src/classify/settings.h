// What decides how a classifier turns a text into labels, and where its file keeps that.
// docs/formats.md describes the tensors.
#pragma once

#include "model/model_file.h"
#include "text/ngrams.h"

namespace firth {

inline const std::string kFeatureRowsTensor = "rows";
inline const std::string kFeatureWeightsTensor = "row_weights";
inline const std::string kBucketIndexTensor = "bucket_index";
inline const std::string kLabelOffsetsTensor = "offsets";
inline const std::string kLabelTreeTensor = "label_tree";
inline const std::string kScoreRowsTensor = "score_rows";

inline constexpr std::int64_t kMostClassifierBuckets = 100'000'000;
inline constexpr std::int64_t kLongestWordNgram = 16;

// Probabilities come from `scale * score + shift`.
struct Calibration {
  float scale = 1;
  float shift = 0;
};

struct ClassifierSettings {
  // A feature is a word, a word n-gram or a character n-gram. Its row starts with `dim` columns,
  // which are scored against the output rows. If `linear`, it then has a column for each label.
  std::size_t dim = 0;
  bool linear = false;

  bool one_vs_all = false;
  bool tree = false;  // The outputs are the inner nodes of a `LabelTree`, and not the labels.

  std::size_t word_ngrams = 1;
  NgramHasher hasher{};  // Word n-grams share its buckets. `max_n` is 0 without subwords.
  // A text's rows are averaged, as in fastText. Otherwise its bag is TF-IDF of unit length.
  bool mean = false;
  bool imported = false;
  Calibration calibration;

  static ClassifierSettings of(const ModelFile& model);
  void save(ModelDraft& draft) const;

  std::size_t outputs(std::size_t labels) const { return tree ? labels - 1 : labels; }
  std::size_t first_linear_column() const { return padded<float>(dim); }
  std::size_t width(std::size_t labels) const {
    return linear ? first_linear_column() + labels : dim;
  }
};

}  // namespace firth
