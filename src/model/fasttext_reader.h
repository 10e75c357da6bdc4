// Reads fastText's .bin and .ftz once from start to end, and refuses what is damaged. Nothing is
// sized by what the file only claims.
#pragma once

#include "base/vocabulary.h"
#include "io/input.h"
#include "model/fasttext_format.h"

namespace firth {

// Whether the input begins as one of fastText's models, of any age, or as one of floret's.
bool is_fasttext(Input& input);
bool is_fasttext_classifier(Input& input);

// Its functions are in the order of the file. The input must outlive it.
class FasttextReader {
 public:
  enum EntryType : std::uint8_t { kWord, kLabel };
  struct KeptBucket {
    std::uint32_t bucket;
    std::uint32_t row;  // Among the buckets' rows.
  };

  explicit FasttextReader(Input& input) : input_(input) {}

  FasttextHeader read_header();
  Vocabulary read_entries(std::int32_t count, EntryType type);
  std::vector<KeptBucket> read_kept_buckets(const FasttextHeader& header);  // By rising bucket.

  // Returns whether the matrix is quantised. The output's flag counts only if the input's is set.
  bool begin_matrix(std::int64_t rows, std::int64_t dim);
  std::span<const float> next_row();
  std::span<const float> decoded_row(std::size_t row);  // Only of a quantised matrix.

  void read_end();

  [[noreturn]] void refuse(std::string_view what) const;
  [[noreturn]] void fail_damaged(std::string_view how) const;

 private:
  // Product quantisation (Jégou et al., 2011): each part of a row is one of 256 centroids.
  struct Quantiser {
    std::size_t parts = 0;
    std::size_t width = 0;  // Of each part but the last.
    std::vector<float> centroids;
  };

  template <class T>
  T take();
  std::string take_bytes(std::uint64_t count);
  void take_numbers(std::span<float> numbers);
  Quantiser read_quantiser(std::size_t dim);

  Input& input_;
  std::vector<float> row_;
  std::size_t next_row_ = 0;
  std::optional<bool> input_is_quantised_;
  bool quantised_ = false;
  Quantiser quantiser_;
  std::string codes_;
  Quantiser norms_;
  std::string norm_codes_;  // Empty if the centroids are not scaled.
};

}  // namespace firth
