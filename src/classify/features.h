// From tokens to a classifier's rows. Each word has a row. N-grams of words and of characters are
// hashed into buckets, as in fastText, and the buckets that have rows follow the words in order.
#pragma once

#include "classify/settings.h"
#include "embed/examples/example_batch.h"
#include "kernels/prediction.h"

namespace firth {

// The index that `find_bucket_rows` reads, of the buckets for which `has_row` is true.
template <class HasRow>
std::vector<BucketCell> make_bucket_index(std::uint32_t buckets, const HasRow& has_row) {
  std::vector<BucketCell> index(divide_up(buckets, BucketCell::kBuckets));
  for (std::uint32_t bucket = 0, rows = 0; bucket < buckets; ++bucket) {
    BucketCell& cell = index[bucket / BucketCell::kBuckets];
    if (bucket % BucketCell::kBuckets == 0) cell.rows_before = rows;
    const std::uint32_t bit = has_row(bucket) ? 1 : 0;
    cell.bits |= bit << bucket % BucketCell::kBuckets;
    rows += bit;
  }
  return index;
}

// The index must outlive the tensor.
Tensor bucket_index_tensor(std::span<const BucketCell> index);

// A view. Threads may share it.
struct FeatureSpace {
  ClassifierSettings settings;
  std::size_t words = 0;
  std::span<const BucketCell> index;  // Empty if every bucket has a row.
  std::span<const float> weights;     // Of each row. Empty if all are 1.

  std::size_t rows() const;
  std::optional<Id> row_of_bucket(std::uint32_t bucket) const;

  // These two append rows, and return how many a mean counts them as.
  std::size_t add_token_rows(std::string_view token, std::optional<Id> word,
                             std::vector<Id>& found) const;
  std::size_t add_word_ngram_rows(std::span<const std::uint32_t> hashes,
                                  std::vector<Id>& found) const;

 private:
  std::size_t turn_buckets_into_rows(std::vector<Id>& found, std::size_t first) const;
};

// The rows and the hash of each of some distinct tokens, which are numbered as they are added.
class TokenFeatures {
 public:
  using FindWord = std::function<std::optional<Id>(std::string_view)>;
  TokenFeatures(const FeatureSpace& space, const KeyTable& tokens, const FindWord& find_word);
  // For the tokens that are the model's words.
  TokenFeatures(const FeatureSpace& space, const KeyTable& words, std::size_t threads = 1);

 private:
  friend class BagMaker;
  struct Token {
    std::uint32_t first;  // In `rows_`.
    std::uint32_t rows;
    std::uint32_t counted;
    std::uint32_t hash;
  };
  TokenFeatures() = default;
  void add(const FeatureSpace& space, std::string_view token, std::optional<Id> word);
  void append(const TokenFeatures& more);
  void check_size() const;

  std::vector<Token> tokens_;  // The end of a line comes last.
  std::vector<Id> rows_;
};

// One for each thread. The space must outlive it.
class BagMaker {
 public:
  explicit BagMaker(const FeatureSpace& space) : space_(space) {}

  // Appends the distinct rows of a text to the bags' rows, and how often it has each to their
  // weights.
  void count(std::span<const Id> text, const TokenFeatures& features, Bags& bags);
  // Appends the text's bag, without gains. False if the text has no row, and so no bag.
  bool add_bag(std::span<const Id> text, const TokenFeatures& features, Bags& bags);

 private:
  const FeatureSpace& space_;
  std::size_t counted_ = 0;
  std::vector<Id> all_;
  std::vector<std::uint32_t> hashes_;
  std::vector<std::uint32_t> places_;  // A hash table: where each row is among the distinct ones.
};

}  // namespace firth
