#include "model/fasttext_import.h"

#include <cmath>
#include <cstring>

#include "json/json.h"
#include "model/fasttext_format.h"
#include "model/word_vectors.h"
#include "options/option_lists.h"

namespace firth {
namespace {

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

class FasttextReader {
 public:
  explicit FasttextReader(Input& input) : input_(input) {}

  FasttextHeader read_header() {
    if (is_old_fasttext(input_))
      refuse(
          "a fastText model from before 2017, which fastText itself no longer reads; import its "
          ".vec file");
    const auto as_floret = peek_as<FasttextHeader>(input_, 2 * sizeof(std::int32_t));
    const auto header = take<FasttextHeader>();
    if (header.version != 11 && header.version != 12)
      refuse(fmt::format("a fastText model of version {}, and Firth reads 11 and 12",
                         int{header.version}));
    if (!has_sound_sizes(header) && as_floret && has_sound_sizes(*as_floret))
      refuse("floret's .bin model, which Firth does not read; import its .vec file");
    if (header.model == FasttextHeader::kSupervised)
      refuse("a fastText classifier, and import takes only word vectors");
    const bool known_model =
        header.model == FasttextHeader::kCbow || header.model == FasttextHeader::kSkipgram;
    if (!has_sound_sizes(header) || !known_model || header.dim < 1 || header.dim > kMaxDim ||
        header.buckets < 0 || header.min_n < 0 || header.max_n < 0 || header.kept_buckets != -1)
      fail_damaged("its header is malformed");
    if (header.max_n > kLongestNgram || header.buckets > kMostBuckets) {
      refuse(fmt::format("beyond the limits of n-grams of {} characters and {} buckets",
                         kLongestNgram, kMostBuckets));
    }
    if (input_.lacks_room(std::int64_t{header.words} + header.buckets, header.dim * sizeof(float)))
      fail_damaged("it is too short for the rows that it promises");
    return header;
  }

  // Labels follow the words, and have no rows in a model of word vectors.
  Vocabulary read_words(const FasttextHeader& header) {
    Vocabulary words;
    for (std::int32_t entry = 0; entry < header.entries; ++entry) {
      std::size_t length = input_.peek(256).find('\0');
      if (length == std::string_view::npos) length = input_.peek(kLongestFasttextWord).find('\0');
      if (length == std::string_view::npos) fail_damaged("a word has no end");
      const std::string word(input_.peek(length));
      input_.skip(length + 1);
      const auto count = take<std::int64_t>();
      const bool is_word = entry < header.words;
      if (word.empty() || count < 0 || take<std::uint8_t>() != (is_word ? 0 : 1))
        fail_damaged("its dictionary is malformed");
      if (is_word && std::cmp_not_equal(words.add(word, count), entry))
        fail_damaged("it repeats the word " + excerpt(word));
    }
    return words;
  }

  void begin_matrix(std::int64_t rows, std::int64_t dim) {
    const auto matrix = take<FasttextMatrix>();
    if (matrix.quantised != 0 || matrix.rows != rows || matrix.columns != dim)
      fail_damaged("a matrix does not have the size that its header promises");
    row_.resize(dim);
  }

  std::span<const float> next_row() {
    const std::string_view bytes = input_.peek(row_.size() * sizeof(float));
    if (bytes.size() < row_.size() * sizeof(float)) fail_damaged("it is cut short");
    std::memcpy(row_.data(), bytes.data(), bytes.size());
    input_.skip(bytes.size());
    int faults = 0;
    for (const float value : row_) faults |= std::isfinite(value) ? 0 : 1;
    if (faults != 0) fail_damaged("a vector holds NaN or infinity");
    return row_;
  }

  void read_end() {
    if (!input_.peek(1).empty()) fail_damaged("more bytes follow its last matrix");
  }

 private:
  template <class T>
  T take() {
    const auto value = peek_as<T>(input_);
    if (!value) fail_damaged("it is cut short");
    input_.skip(sizeof(T));
    return *value;
  }

  [[noreturn]] void refuse(std::string_view what) const {
    fail<DataError>("{} is {}", input_.name(), what);
  }
  [[noreturn]] void fail_damaged(std::string_view how) const {
    fail<DataError>("{} is a damaged fastText model: {}; fetch or save it again", input_.name(),
                    how);
  }

  Input& input_;
  std::vector<float> row_;
};

// Rows that wait in a scratch file for the model to be written.
class SpooledRows {
 public:
  SpooledRows(const Path& scratch, std::size_t dim) : output_(File::scratch(scratch)), dim_(dim) {}

  void add(std::span<const float> row) {
    output_.write(bytes_of(row));
    ++rows_;
  }
  const File& finish() {
    output_.commit();
    return output_.file();
  }

  Tensor tensor(const std::string& name) {
    return streamed_tensor<float>(name, {rows_, dim_},
                                  [&file = finish(), numbers = rows_ * dim_](const Sink& sink) {
                                    std::vector<float> piece;
                                    for (std::size_t at = 0; at < numbers; at += piece.size()) {
                                      piece.resize(std::min<std::size_t>(1 << 18, numbers - at));
                                      file.read_at(at, std::span(piece));
                                      sink(bytes_of(std::span(piece)));
                                    }
                                  });
  }

 private:
  Output output_;
  std::size_t dim_;
  std::size_t rows_ = 0;
};

}  // namespace

bool is_fasttext(Input& input) {
  return peek_as<std::int32_t>(input) == kFasttextMagic || is_old_fasttext(input);
}

std::shared_ptr<const ModelFile> import_fasttext(Input& input, const KindInfo& kind,
                                                 const Path& output, const Path& scratch) {
  FasttextReader reader(input);
  const FasttextHeader header = reader.read_header();
  const Vocabulary words = reader.read_words(header);
  const std::size_t dim = header.dim;
  const NgramHasher hasher = {static_cast<std::size_t>(std::max(1, int{header.min_n})),
                              static_cast<std::size_t>(header.max_n),
                              static_cast<std::uint32_t>(header.buckets), false};

  SpooledRows word_rows(scratch, dim);
  SpooledRows ngram_rows(scratch, dim);
  SpooledRows output_rows(scratch, dim);
  constexpr Id kNoRow = -1;
  std::vector<Id> row_of_bucket;
  std::vector<BucketRow> buckets;
  reader.begin_matrix(std::int64_t{header.words} + header.buckets, header.dim);
  for (std::size_t word = 0; word < words.size(); ++word) word_rows.add(reader.next_row());
  for (std::uint32_t bucket = 0; bucket < hasher.buckets; ++bucket) {
    const std::span<const float> row = reader.next_row();
    row_of_bucket.push_back(is_zero(row) ? kNoRow : static_cast<Id>(buckets.size()));
    if (row_of_bucket.back() == kNoRow) continue;
    buckets.push_back({bucket, row_of_bucket.back()});
    ngram_rows.add(row);
  }
  reader.begin_matrix(header.words, header.dim);
  for (std::size_t word = 0; word < words.size(); ++word) output_rows.add(reader.next_row());
  reader.read_end();

  const auto stream_vectors = [&](const Sink& sink) {
    const File& own_rows = word_rows.finish();
    const Pages mapped = ngram_rows.finish().map();
    std::vector<float> mean(dim);
    std::vector<std::uint32_t> ngrams;
    for (std::size_t word = 0; word < words.size(); ++word) {
      ngrams.clear();
      hasher.add_buckets(words.keys[word], ngrams);
      const float weight = 1 / static_cast<float>(1 + ngrams.size());
      own_rows.read_at(word * dim, std::span(mean));
      for (float& value : mean) value *= weight;
      for (const std::uint32_t bucket : ngrams) {
        if (row_of_bucket[bucket] == kNoRow) continue;
        const float* const row =
            static_cast<const float*>(mapped.get()) + row_of_bucket[bucket] * dim;
        for (std::size_t d = 0; d < dim; ++d) mean[d] += weight * row[d];
      }
      sink(bytes_of(std::span(mean)));
    }
  };

  ModelDraft draft(words);
  draft.set_kind(kind);
  draft.account.vocabulary = draft.account.records = words.size();
  const std::vector<std::uint8_t> trained(words.size(), 1);
  draft.tensors.push_back(tensor_of(flags_name(kVectorsTensor), std::span(trained)));
  // With hierarchical softmax the output rows are the nodes of fastText's own tree.
  if (header.loss == FasttextHeader::kNegativeSampling)
    draft.tensors.push_back(output_rows.tensor(kOutputTensor));
  Json options = {{"method", header.model == FasttextHeader::kCbow ? "cbow" : "skipgram"},
                  {"dim", dim}};
  if (hasher.buckets > 0 && hasher.min_n <= hasher.max_n) {
    options.update({{"subwords", true},
                    {"min_n", hasher.min_n},
                    {"max_n", hasher.max_n},
                    {"buckets", hasher.buckets}});
    draft.tensors.push_back(
        streamed_tensor<float>(kVectorsTensor, {words.size(), dim}, stream_vectors));
    draft.tensors.push_back(word_rows.tensor(kWordRowsTensor));
    draft.tensors.push_back(tensor_of(flags_name(kWordRowsTensor), std::span(trained)));
    draft.tensors.push_back(ngram_rows.tensor(kNgramRowsTensor));
    add_bucket_tensor(draft, buckets);
  } else {
    draft.tensors.push_back(word_rows.tensor(kVectorsTensor));
  }
  draft.set("options", options);
  return save_model(draft, output, scratch);
}

}  // namespace firth
