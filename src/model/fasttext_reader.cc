#include "model/fasttext_reader.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/fail.h"
#include "options/option_lists.h"
#include "text/ngrams.h"

namespace firth {
namespace {

constexpr std::size_t kCentroids = 256;
constexpr std::size_t kLongestFasttextWord = 1 << 16;

template <class T>
std::optional<T> peek_as(Input& input, std::size_t offset = 0) {
  const std::string_view bytes = input.peek(offset + sizeof(T));
  if (bytes.size() < offset + sizeof(T)) return std::nullopt;
  T value;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

bool has_sound_sizes(const FasttextHeader& header) {
  return header.words > 0 && header.labels >= 0 &&
         header.entries == std::int64_t{header.words} + header.labels && header.tokens >= 0;
}

// Before 2017 a model began with its settings, and had no magic number.
bool is_old_fasttext(Input& input) {
  const auto settings = peek_as<std::array<std::int32_t, 8>>(input);
  if (!settings) return false;
  const auto [dim, window, epochs, min_count, negatives, word_ngrams, loss, model] = *settings;
  return dim > 0 && dim <= kMaxDim && window > 0 && window < 1000 && loss >= 1 && loss <= 3 &&
         model >= 1 && model <= 3;
}

}  // namespace

bool is_fasttext(Input& input) {
  return peek_as<std::int32_t>(input) == kFasttextMagic || is_old_fasttext(input);
}

bool is_fasttext_classifier(Input& input) {
  const auto header = peek_as<FasttextHeader>(input);
  return header && header->magic == kFasttextMagic && header->model == FasttextHeader::kSupervised;
}

template <class T>
T FasttextReader::take() {
  const auto value = peek_as<T>(input_);
  if (!value) fail_damaged("it is cut short");
  input_.skip(sizeof(T));
  return *value;
}

std::string FasttextReader::take_bytes(std::uint64_t count) {
  std::string bytes;
  while (bytes.size() < count) {
    const std::string_view piece =
        input_.peek(std::min<std::uint64_t>(count - bytes.size(), 1 << 20));
    if (piece.empty()) fail_damaged("it is cut short");
    bytes += piece;
    input_.skip(piece.size());
  }
  return bytes;
}

void FasttextReader::take_numbers(std::span<float> numbers) {
  const std::string_view bytes = input_.peek(numbers.size_bytes());
  if (bytes.size() < numbers.size_bytes()) fail_damaged("it is cut short");
  std::memcpy(numbers.data(), bytes.data(), bytes.size());
  input_.skip(bytes.size());
  int faults = 0;
  for (const float value : numbers) faults |= std::isfinite(value) ? 0 : 1;
  if (faults != 0) fail_damaged("a vector holds NaN or infinity");
}

FasttextHeader FasttextReader::read_header() {
  if (is_old_fasttext(input_))
    refuse(
        "a fastText model from before 2017, which fastText itself no longer reads; import its .vec "
        "file");
  const auto as_floret = peek_as<FasttextHeader>(input_, 2 * sizeof(std::int32_t));
  auto header = take<FasttextHeader>();
  if (header.version != 11 && header.version != 12)
    refuse(fmt::format("a fastText model of version {}, and Firth reads 11 and 12",
                       int{header.version}));
  if (!has_sound_sizes(header) && as_floret && has_sound_sizes(*as_floret))
    refuse("floret's .bin model, which Firth does not read; import its .vec file");
  const bool supervised = header.model == FasttextHeader::kSupervised;
  if (supervised && header.version == 11) header.max_n = 0;
  const bool known_model = supervised || header.model == FasttextHeader::kCbow ||
                           header.model == FasttextHeader::kSkipgram;
  if (!has_sound_sizes(header) || !known_model || header.dim < 1 || header.dim > kMaxDim ||
      header.buckets < 0 || header.min_n < 0 || header.max_n < 0 || header.kept_buckets < -1 ||
      header.kept_buckets > (supervised ? header.buckets : -1))
    fail_damaged("its header is malformed");
  if (header.max_n > kLongestNgram || header.buckets > kMostBuckets)
    refuse(fmt::format("beyond the limits of n-grams of {} characters and {} buckets",
                       kLongestNgram, kMostBuckets));
  if (!supervised) input_is_quantised_ = false;
  if (!supervised &&
      input_.lacks_room(std::int64_t{header.words} + header.buckets, header.dim * sizeof(float)))
    fail_damaged("it is too short for the rows that it promises");
  return header;
}

Vocabulary FasttextReader::read_entries(std::int32_t count, EntryType type) {
  Vocabulary entries;
  for (std::int32_t entry = 0; entry < count; ++entry) {
    std::size_t length = input_.peek(256).find('\0');
    if (length == std::string_view::npos) length = input_.peek(kLongestFasttextWord).find('\0');
    if (length == std::string_view::npos) fail_damaged("a word has no end");
    const std::string word(input_.peek(length));
    input_.skip(length + 1);
    const auto uses = take<std::int64_t>();
    if (word.empty() || uses < 0 || take<std::uint8_t>() != type)
      fail_damaged("its dictionary is malformed");
    if (std::cmp_not_equal(entries.add(word, uses), entry))
      fail_damaged("it repeats the word " + excerpt(word));
  }
  return entries;
}

std::vector<FasttextReader::KeptBucket> FasttextReader::read_kept_buckets(
    const FasttextHeader& header) {
  std::vector<KeptBucket> kept;
  while (std::ssize(kept) < header.kept_buckets) {
    kept.push_back(take<KeptBucket>());
    if (std::cmp_greater_equal(kept.back().bucket, int{header.buckets}) ||
        std::cmp_greater_equal(kept.back().row, std::int64_t{header.kept_buckets}))
      fail_damaged("its list of buckets is malformed");
  }
  std::ranges::sort(kept, {}, &KeptBucket::bucket);
  if (std::ranges::adjacent_find(kept, {}, &KeptBucket::bucket) != kept.end())
    fail_damaged("it repeats a bucket");
  return kept;
}

FasttextReader::Quantiser FasttextReader::read_quantiser(std::size_t dim) {
  const auto [columns, parts, width, last_width] = take<std::array<std::uint32_t, 4>>();
  if (columns != dim || parts == 0 || width == 0 || last_width == 0 || last_width > width ||
      std::uint64_t{parts - 1} * width + last_width != dim)
    fail_damaged("a quantiser is malformed");
  Quantiser quantiser = {parts, width};
  for (std::size_t column = 0; column < dim; ++column) {
    quantiser.centroids.resize((column + 1) * kCentroids);
    take_numbers(std::span(quantiser.centroids).last(kCentroids));
  }
  return quantiser;
}

bool FasttextReader::begin_matrix(std::int64_t rows, std::int64_t dim) {
  quantised_ = take<std::uint8_t>() != 0 && input_is_quantised_.value_or(true);
  input_is_quantised_ = input_is_quantised_.value_or(quantised_);
  const bool has_norms = quantised_ && take<std::uint8_t>() != 0;
  if (take<std::array<std::int64_t, 2>>() != std::array{rows, dim})
    fail_damaged("a matrix does not have the size that its header promises");
  row_.resize(dim);
  next_row_ = 0;
  if (!quantised_) {
    if (input_.lacks_room(rows, dim * sizeof(float)))
      fail_damaged("it is too short for the rows that it promises");
    return false;
  }
  codes_ = take_bytes(take<std::uint32_t>());
  quantiser_ = read_quantiser(dim);
  if (codes_.size() != rows * quantiser_.parts) fail_damaged("a quantiser is malformed");
  norm_codes_ = take_bytes(has_norms ? rows : 0);
  if (has_norms) norms_ = read_quantiser(1);
  return true;
}

std::span<const float> FasttextReader::next_row() {
  if (quantised_) return decoded_row(next_row_++);
  take_numbers(row_);
  return row_;
}

std::span<const float> FasttextReader::decoded_row(std::size_t row) {
  const float norm =
      norm_codes_.empty() ? 1 : norms_.centroids[static_cast<std::uint8_t>(norm_codes_[row])];
  for (std::size_t part = 0, first = 0; part < quantiser_.parts;
       ++part, first += quantiser_.width) {
    const std::size_t width = std::min(quantiser_.width, row_.size() - first);
    const auto code = static_cast<std::uint8_t>(codes_[row * quantiser_.parts + part]);
    for (std::size_t d = 0; d < width; ++d)
      row_[first + d] = norm * quantiser_.centroids[kCentroids * first + code * width + d];
  }
  return row_;
}

void FasttextReader::read_end() {
  if (!input_.peek(1).empty()) fail_damaged("more bytes follow its last matrix");
}

void FasttextReader::refuse(std::string_view what) const {
  fail<DataError>("{} is {}", input_.name(), what);
}

void FasttextReader::fail_damaged(std::string_view how) const {
  fail<DataError>("{} is a damaged fastText model: {}; fetch or save it again", input_.name(), how);
}

}  // namespace firth
