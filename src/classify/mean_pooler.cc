// Pools texts as fastText does. A mean is linear, so each token's rows are summed once and cached,
// whether the model knows the token or not. A token then costs one look-up and one addition.

#include <algorithm>
#include <cstring>

#include "classify/pooler.h"
#include "formats/labels.h"
#include "io/lines.h"

namespace firth {
namespace {

// A token's bytes, padded with zeros; or for a long token its hash and its length, whose first byte
// of zero no short token has.
struct TokenKey {
  std::uint64_t head = 0;
  std::uint64_t tail = 0;

  bool operator==(TokenKey other) const { return ((head ^ other.head) | (tail ^ other.tail)) == 0; }

  static TokenKey of(std::string_view token, const char* end_of_text) {
    static constexpr auto kMasks = [] {
      std::array<std::array<std::uint64_t, 2>, sizeof(TokenKey) + 1> masks{};
      for (std::size_t bytes = 1; bytes < masks.size(); ++bytes) {
        masks[bytes] = masks[bytes - 1];
        masks[bytes][(bytes - 1) / 8] |= std::uint64_t{0xFF} << (bytes - 1) % 8 * 8;
      }
      return masks;
    }();
    if (token.size() > sizeof(TokenKey)) return {hash(token), token.size() << 8};
    std::array<std::uint64_t, 2> halves{};
    if (end_of_text - token.begin() >= 16) {
      std::memcpy(halves.data(), token.begin(), 16);
    } else {
      std::memcpy(halves.data(), token.begin(), token.size());
    }
    return {halves[0] & kMasks[token.size()][0], halves[1] & kMasks[token.size()][1]};
  }
};

class MeanPooler final : public Pooler {
 public:
  explicit MeanPooler(const ClassifierTables& tables)
      : tables_(tables),
        rows_(tables.rows_to_score()),
        most_cached_(std::clamp(kCacheBytes / (sizeof(float) * rows_.width), 2 * kMostTokens,
                                kCells / 2 - 1)) {
    cached_.reserve(most_cached_ + 1);
    sums_.reserve((most_cached_ + 1) * rows_.width + padded<float>(rows_.width));
  }

  void begin(std::span<const std::string_view> texts) override { texts_ = texts; }

  bool pool(std::size_t text, float* sum) override {
    hashes_.clear();
    std::size_t counted = 0;
    for (std::string_view rest = texts_[text]; !rest.empty();) {
      std::size_t size = std::min(rest.size(), kPieceBytes);
      while (size < rest.size() && !is_space(rest[size]) && rest[size] != '\0') ++size;
      counted += add_tokens(rest.substr(0, size), sum);
      rest.remove_prefix(size);
    }
    tokens += hashes_.size();
    const bool known = counted > 0;
    counted += add_tokens(kEndOfLine, sum);
    found_.clear();
    counted += tables_.space.add_word_ngram_rows(hashes_, found_);
    add_found_rows(sum);
    const float factor = 1 / static_cast<float>(std::max<std::size_t>(counted, 1));
    for (float& value : std::span(sum, rows_.width)) value *= factor;
    return known;
  }

 private:
  static constexpr std::size_t kPieceBytes = 4096;
  static constexpr std::size_t kMostTokens = kPieceBytes / 2 + 1;  // In a piece.
  static constexpr int kCellBits = 18;
  static constexpr std::size_t kCells = std::size_t{1} << kCellBits;
  static constexpr std::size_t kCacheBytes = 16 << 20;  // For the sums.

  struct alignas(32) CachedToken {
    TokenKey key;
    std::uint32_t counted;
    std::uint32_t hash;
    std::uint32_t is_feature;  // 0 for a label.
  };

  static std::uint32_t first_cell(TokenKey key) {
    return (key.head * 0x9E3779B97F4A7C15 + key.tail * 0xBF58476D1CE4E5B9) >> (64 - kCellBits);
  }

  // Returns the number of rows that the piece's tokens have. Each loop fetches what the next needs,
  // so that the waits for memory overlap.
  std::size_t add_tokens(std::string_view piece, float* sum) {
    const std::size_t count = find_tokens(piece, borders_.data());
    if (cached_.size() + count > most_cached_) {
      std::ranges::fill(cells_, 0);
      cached_.resize(1);
    }
    const auto token = [&](std::size_t i) {
      return std::string_view(piece.begin() + borders_[2 * i], piece.begin() + borders_[2 * i + 1]);
    };
    for (std::size_t i = 0; i < count; ++i) {
      keys_[i] = TokenKey::of(token(i), piece.end());
      numbers_[i] = first_cell(keys_[i]);
      __builtin_prefetch(&cells_[numbers_[i]]);
    }
    for (std::size_t i = 0; i < count; ++i) {
      numbers_[i] = cells_[numbers_[i]];
      __builtin_prefetch(&cached_[numbers_[i]]);
    }
    std::size_t counted = 0;
    std::size_t features = hashes_.size();
    hashes_.resize(features + count);
    for (std::size_t i = 0; i < count; ++i) {
      if (cached_[numbers_[i]].key != keys_[i]) numbers_[i] = find_or_cache(token(i), keys_[i]);
      const CachedToken& cached = cached_[numbers_[i]];
      counted += cached.counted;
      hashes_[features] = cached.hash;
      features += cached.is_feature;
    }
    hashes_.resize(features);
    if (count > 0) add_rows({sums_, rows_.width}, std::span(numbers_).first(count), {}, sum);
    return counted;
  }

  [[gnu::noinline]] std::uint32_t find_or_cache(std::string_view token, TokenKey key) {
    std::size_t at = first_cell(key);
    for (; cells_[at] != 0; at = (at + 1) % kCells) {
      if (cached_[cells_[at]].key == key) return cells_[at];
    }
    const std::uint32_t number = cells_[at] = cached_.size();
    const bool is_feature = !token.starts_with(kLabelPrefix);
    found_.clear();
    const std::size_t counted =
        is_feature ? tables_.space.add_token_rows(token, tables_.model.find(token), found_) : 0;
    cached_.push_back(
        {key, static_cast<std::uint32_t>(counted), fasttext_hash(token), is_feature ? 1U : 0U});
    sums_.resize(number * rows_.width);
    sums_.resize(sums_.size() + padded<float>(rows_.width));
    add_found_rows(&sums_[number * rows_.width]);
    return number;
  }

  void add_found_rows(float* sum) {
    weights_.resize(tables_.space.weights.empty() ? 0 : found_.size());
    for (std::size_t i = 0; i < weights_.size(); ++i)
      weights_[i] = tables_.space.weights[found_[i]];
    if (!found_.empty()) add_rows(rows_, found_, weights_, sum);
  }

  const ClassifierTables& tables_;
  PlainRows rows_;
  std::span<const std::string_view> texts_;

  // The cache, which is emptied whenever it is full. Tokens are numbered from 1 as they are met, so
  // the common ones lie together.
  std::size_t most_cached_;
  std::vector<std::uint32_t> cells_ = std::vector<std::uint32_t>(kCells);
  std::vector<CachedToken> cached_ = {{}};
  std::vector<float> sums_;

  std::array<std::uint32_t, 2 * kMostTokens> borders_{};
  std::array<TokenKey, kMostTokens> keys_{};
  std::array<std::uint32_t, kMostTokens> numbers_{};
  std::vector<std::uint32_t> hashes_;
  std::vector<Id> found_;
  std::vector<float> weights_;
};

}  // namespace

std::unique_ptr<Pooler> make_mean_pooler(const ClassifierTables& tables) {
  return std::make_unique<MeanPooler>(tables);
}

}  // namespace firth
