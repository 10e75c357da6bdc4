#include "classify/features.h"

#include <bit>
#include <cmath>

#include "base/ordered_loop.h"

namespace firth {

Tensor bucket_index_tensor(std::span<const BucketCell> index) {
  return streamed_tensor<std::uint32_t>(kBucketIndexTensor, {index.size(), 2},
                                        [index](const Sink& sink) { sink(bytes_of(index)); });
}

std::size_t FeatureSpace::rows() const {
  return words + (index.empty() ? settings.hasher.buckets
                                : index.back().rows_before + std::popcount(index.back().bits));
}

std::optional<Id> FeatureSpace::row_of_bucket(std::uint32_t bucket) const {
  return find_bucket_rows(index, words, {&bucket, 1}) > 0 ? std::optional(bucket) : std::nullopt;
}

// fastText leaves pruned buckets out of its mean. Firth's own are exported as rows of zeros, which
// fastText counts.
std::size_t FeatureSpace::turn_buckets_into_rows(std::vector<Id>& found, std::size_t first) const {
  const std::size_t buckets = found.size() - first;
  const std::size_t kept = find_bucket_rows(index, words, std::span(found).subspan(first));
  found.resize(first + kept);
  return settings.imported ? kept : buckets;
}

std::size_t FeatureSpace::add_token_rows(std::string_view token, std::optional<Id> word,
                                         std::vector<Id>& found) const {
  // An export always has the end of a line among its words, so that an empty text has a row.
  const std::size_t own = word || (token == kEndOfLine && !settings.imported) ? 1 : 0;
  if (word) found.push_back(*word);
  if (settings.hasher.max_n == 0 || settings.hasher.buckets == 0) return own;
  const std::size_t first = found.size();
  settings.hasher.add_buckets(token, found);
  return own + turn_buckets_into_rows(found, first);
}

// fastText extends the sign of each token's hash.
std::size_t FeatureSpace::add_word_ngram_rows(std::span<const std::uint32_t> hashes,
                                              std::vector<Id>& found) const {
  const std::size_t longest = settings.word_ngrams;
  const std::uint64_t buckets = settings.hasher.buckets;
  if (longest < 2 || buckets == 0) return 0;
  const auto extended = [&](std::size_t i) {
    return static_cast<std::uint64_t>(std::int64_t{static_cast<std::int32_t>(hashes[i])});
  };
  const std::size_t first = found.size();
  found.resize(first + hashes.size() * (longest - 1));
  Id* next = found.data() + first;
  for (std::size_t start = 0; start < hashes.size(); ++start) {
    std::uint64_t chained = extended(start);
    for (std::size_t i = start + 1; i < std::min(hashes.size(), start + longest); ++i) {
      chained = chained * 116049371 + extended(i);
      *next++ = chained % buckets;
    }
  }
  found.resize(next - found.data());
  return turn_buckets_into_rows(found, first);
}

TokenFeatures::TokenFeatures(const FeatureSpace& space, const KeyTable& tokens,
                             const FindWord& find_word) {
  tokens_.reserve(tokens.size() + 1);
  for (Id id = 0; id < tokens.size(); ++id) add(space, tokens[id], find_word(tokens[id]));
  add(space, kEndOfLine, find_word(kEndOfLine));
}

TokenFeatures::TokenFeatures(const FeatureSpace& space, const KeyTable& words,
                             std::size_t threads) {
  tokens_.reserve(words.size() + 1);
  const std::size_t parts = divide_up(words.size(), 4096);
  for_each_in_order(parts, threads, [&](std::size_t part) -> InOrder {
    const Range own = even_part(words.size(), part, parts);
    TokenFeatures some;
    for (auto id = static_cast<Id>(own.first); id < own.last; ++id) some.add(space, words[id], id);
    return [this, some = std::move(some)] { append(some); };
  });
  add(space, kEndOfLine, words.find(kEndOfLine));
}

void TokenFeatures::add(const FeatureSpace& space, std::string_view token, std::optional<Id> word) {
  const auto first = static_cast<std::uint32_t>(rows_.size());
  const auto counted = static_cast<std::uint32_t>(space.add_token_rows(token, word, rows_));
  check_size();
  tokens_.push_back(
      {first, static_cast<std::uint32_t>(rows_.size() - first), counted, fasttext_hash(token)});
}

void TokenFeatures::append(const TokenFeatures& more) {
  for (const Token& token : more.tokens_) tokens_.emplace_back(token).first += rows_.size();
  rows_.insert(rows_.end(), more.rows_.begin(), more.rows_.end());
  check_size();
}

void TokenFeatures::check_size() const {
  if (rows_.size() <= kMaxKeys) return;
  fail<DataError>("the words have more than {} n-grams in all; lower --max-n or --max-vocab",
                  kMaxKeys);
}

void BagMaker::count(std::span<const Id> text, const TokenFeatures& features, Bags& bags) {
  all_.clear();
  hashes_.clear();
  counted_ = 0;
  const auto add = [&](const TokenFeatures::Token& token) {
    for (const Id row : std::span(features.rows_).subspan(token.first, token.rows))
      all_.push_back(row);
    hashes_.push_back(token.hash);
    counted_ += token.counted;
  };
  for (const Id token : text) add(features.tokens_[token]);
  if (space_.settings.mean) add(features.tokens_.back());
  counted_ += space_.add_word_ngram_rows(hashes_, all_);

  const std::size_t first = bags.rows.size();
  bags.rows.resize(first + all_.size());
  bags.weights.resize(bags.rows.size());
  Id* const rows = bags.rows.data() + first;
  float* const counts = bags.weights.data() + first;
  constexpr std::uint32_t kFree = 0xFFFFFFFF;
  places_.assign(std::bit_ceil(4 * all_.size()), kFree);
  const std::size_t mask = places_.size() - 1;
  std::uint32_t distinct = 0;
  for (const Id row : all_) {
    // Whether a row is new cannot be predicted, so a free cell is taken without a branch.
    rows[distinct] = row;
    std::size_t at = (row * 0x9E3779B97F4A7C15 >> 32) & mask;
    while (rows[std::min(places_[at], distinct)] != row) at = (at + 1) & mask;
    const std::uint32_t place = places_[at] = std::min(places_[at], distinct);
    counts[place] += 1;
    distinct += place == distinct ? 1 : 0;
  }
  bags.rows.resize(first + distinct);
  bags.weights.resize(bags.rows.size());
}

bool BagMaker::add_bag(std::span<const Id> text, const TokenFeatures& features, Bags& bags) {
  static const auto kSublinear = [] {
    std::array<float, 64> table{};
    for (std::size_t i = 1; i < table.size(); ++i) table[i] = 1 + std::log(static_cast<float>(i));
    return table;
  }();
  const std::size_t first = bags.rows.size();
  count(text, features, bags);
  if (bags.rows.size() == first) return false;
  const bool mean = space_.settings.mean;
  float squares = 0;
  for (std::size_t at = first; at < bags.rows.size(); ++at) {
    float weight = bags.weights[at];
    if (!mean)
      weight =
          weight < kSublinear.size() ? kSublinear[static_cast<int>(weight)] : 1 + std::log(weight);
    if (!space_.weights.empty()) weight *= space_.weights[bags.rows[at]];
    bags.weights[at] = weight;
    squares += weight * weight;
  }
  const float factor = 1 / (mean ? static_cast<float>(counted_) : std::sqrt(squares));
  for (float& weight : std::span(bags.weights).subspan(first)) weight *= factor;
  bags.offsets.push_back(bags.rows.size());
  return true;
}

}  // namespace firth
