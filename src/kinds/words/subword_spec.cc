#include "kinds/words/subword_spec.h"

#include <numeric>

#include "base/interruption.h"
#include "embed/examples/windows.h"
#include "model/subwords.h"
#include "model/vector_tables.h"

namespace firth {
namespace {

// In the input table the words' own rows come first, and then a row for each bucket in use.
struct SubwordLayout {
  Bags words;
  std::vector<BucketRow> buckets;
};

// Buckets get their rows in order of first use. So the rows that training needs most lie together,
// and so do those that only one word has.
SubwordLayout lay_out(const Vocabulary& vocabulary, const NgramHasher& hasher,
                      const ModelFile* earlier) {
  SubwordLayout layout;
  KeyTable in_use;  // Its keys are the buckets' bytes.
  const auto row_of = [&](std::uint32_t bucket) {
    const Id row = in_use.add(bytes_of(std::span(&bucket, 1)));
    if (row == layout.buckets.size()) layout.buckets.push_back({bucket, row});
    return row;
  };
  if (earlier != nullptr) {
    const Subwords old(*earlier);
    std::vector<BucketRow> by_row;
    by_row.reserve(old.size());
    for (std::size_t i = 0; i < old.size(); ++i) by_row.push_back(old[i]);
    std::ranges::sort(by_row, {}, &BucketRow::row);
    for (const auto [bucket, row] : by_row) row_of(bucket);
    if (in_use.size() != old.size()) earlier->fail_damaged("it repeats a bucket");
  }
  Bags& bags = layout.words;
  std::vector<std::uint32_t> buckets;
  for (Id word = 0; word < vocabulary.size(); ++word) {
    Interruption::point();
    buckets.clear();
    hasher.add_buckets(vocabulary.keys[word], buckets);
    // In floret's way the own row has no weight. It still holds the word's flag and AdaGrad's sums.
    const float weight = 1 / static_cast<float>(buckets.size() + (hasher.floret ? 0 : 1));
    bags.rows.push_back(word);
    bags.weights.push_back(hasher.floret ? 0 : weight);
    for (const std::uint32_t bucket : buckets)
      bags.rows.push_back(vocabulary.size() + row_of(bucket));
    bags.weights.resize(bags.rows.size(), weight);
    if (bags.rows.size() > kMaxKeys)
      fail<DataError>("the words have more than {} n-grams in all; lower --max-n or --max-vocab",
                      kMaxKeys);
    bags.offsets.push_back(bags.rows.size());
  }
  if (layout.buckets.empty())
    fail<DataError>("no word is long enough for an n-gram of --min-n {}", hasher.min_n);
  std::ranges::sort(layout.buckets, {}, &BucketRow::bucket);
  return layout;
}

// In fastText each of a word's rows takes the word's whole change. But a block's words are all
// pooled before any is scattered, so those that share an n-gram, such as "ing>", each correct the
// same error through it, and together they overshoot. An n-gram's load is how many times over they
// are expected to correct it. From 2 on the error would grow, so the gain holds the load below
// that.
void set_gains(Bags& bags, std::size_t rows, const Corpus& corpus, const Hyperparameters& hyper) {
  constexpr double kMostLoad = 1.5;
  constexpr double kCorrectedPerUse = 0.25;  // The share of a word's error, at the usual rates.
  const double tokens = std::accumulate(corpus.frequencies.begin(), corpus.frequencies.end(), 0.0);
  const auto block = static_cast<double>(std::min(block_length(hyper), corpus.tokens()));
  std::vector<double> loads(rows);
  for (Id word = 0; word < bags.size(); ++word) {
    const double share = static_cast<double>(corpus.frequencies[word]) / tokens;
    const double uses = block * share * keep_probability(share, hyper.subsample);
    const double corrected = 1 - std::exp(-kCorrectedPerUse * uses);
    for (std::size_t at = bags.offsets[word]; at < bags.offsets[word + 1]; ++at)
      loads[bags.rows[at]] += corrected;
  }
  for (const Id row : bags.rows)
    bags.gains.push_back(row < bags.size() || loads[row] <= kMostLoad
                             ? 1
                             : static_cast<float>(kMostLoad / loads[row]));
}

// Streams the vectors of some words, in one process. It adds their rows in the same order as below.
void stream_pooled_here(const Bags& bags, Range words, std::size_t dim,
                        std::span<const TensorReader> tensors, const Sink& sink) {
  const auto row_at = [&](Id row) {
    const bool is_ngram = row >= bags.size();
    const TensorReader& tensor = tensors[is_ngram ? 1 : 0];
    return tensor.rows + (row - (is_ngram ? bags.size() : 0)) * tensor.stride;
  };
  std::vector<std::pair<Id, float>> uses;
  std::vector<float> sum(dim);
  for (std::size_t word = words.first; word < words.last; ++word) {
    uses.clear();
    for (std::size_t at = bags.offsets[word]; at < bags.offsets[word + 1]; ++at) {
      uses.emplace_back(bags.rows[at], bags.weights[at]);
      prefetch_bytes(row_at(bags.rows[at]), dim * sizeof(float));
    }
    std::ranges::sort(uses);
    std::ranges::fill(sum, 0);
    for (const auto& [row, weight] : uses) {
      const float* const values = row_at(row);
      for (std::size_t d = 0; d < dim; ++d) sum[d] += weight * values[d];
    }
    sink(bytes_of(std::span(sum)));
  }
}

// The same on a cluster. The rows may lie on other ranks, so it reads them all once, in
// order, and adds each to the words that have it.
void stream_pooled(const Bags& bags, Range words, std::size_t dim,
                   std::span<const TensorReader> tensors, std::span<const std::size_t> sizes,
                   const Sink& sink) {
  struct Use {
    Id word;
    float weight;
  };
  // A counting sort of the uses by row, after which `ends[r]` is where row r's end.
  std::vector<std::uint32_t> ends(std::reduce(sizes.begin(), sizes.end()));
  for (std::size_t at = bags.offsets[words.first]; at < bags.offsets[words.last]; ++at)
    ++ends[bags.rows[at]];
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0U);
  std::vector<Use> uses(bags.offsets[words.last] - bags.offsets[words.first]);
  for (auto word = static_cast<Id>(words.first); word < words.last; ++word) {
    for (std::size_t at = bags.offsets[word]; at < bags.offsets[word + 1]; ++at)
      uses[ends[bags.rows[at]]++] = {word, bags.weights[at]};
  }

  std::vector<float> vectors(words.size() * dim);
  std::size_t row = 0;
  std::size_t next = 0;
  for (std::size_t i = 0; i < tensors.size(); ++i) {
    for (std::size_t piece = 0; piece * tensors[i].rows_per_piece < sizes[i]; ++piece) {
      const std::vector<float> rows = tensors[i].read(piece);
      for (std::size_t first = 0; first < rows.size(); first += dim, ++row) {
        for (; next < ends[row]; ++next) {
          const auto [word, weight] = uses[next];
          float* const sum = &vectors[(word - words.first) * dim];
          for (std::size_t d = 0; d < dim; ++d) sum[d] += weight * rows[first + d];
        }
      }
    }
  }
  sink(bytes_of(std::span(vectors)));
}

}  // namespace

std::shared_ptr<Bags> add_subwords(ModelSpec& spec, const Corpus& corpus, const NgramHasher& hasher,
                                   const ModelFile* earlier) {
  const auto layout = std::make_shared<SubwordLayout>(lay_out(corpus.vocabulary, hasher, earlier));
  set_gains(layout->words, corpus.vocabulary.size() + layout->buckets.size(), corpus, spec.hyper);
  const std::array sizes = {corpus.vocabulary.size(), layout->buckets.size()};
  const std::size_t dim = spec.hyper.dim;

  const auto same_rows = [](const ModelFile& init, const Monitor&) {
    std::vector<Id> rows(Subwords(init).size());
    std::iota(rows.begin(), rows.end(), 0);
    return std::optional(rows);
  };
  std::vector<TensorSpec>& inputs = spec.tables[kInputTable].tensors;
  inputs[0].name = kWordRowsTensor;
  inputs.push_back({.name = kNgramRowsTensor,
                    .rows = sizes[1],
                    .spread = inputs[0].spread,
                    .match_rows = same_rows});

  spec.add_tensors = [=](ModelDraft& draft, const OpenTensor& open) {
    const std::array tensors = {open(kWordRowsTensor), open(kNgramRowsTensor)};
    const auto stream_vectors = [=](const Sink& sink) {
      constexpr std::size_t kNumbersAtOnce = 1 << 25;
      const std::size_t passes = divide_up(sizes[0] * dim, kNumbersAtOnce);
      for (std::size_t pass = 0; pass < passes; ++pass)
        stream_pooled(layout->words, even_part(sizes[0], pass, passes), dim, tensors, sizes, sink);
    };
    const auto stream_rows = [=](Range words, const Sink& sink) {
      stream_pooled_here(layout->words, words, dim, tensors, sink);
    };
    draft.tensors.push_back(
        tensors[0].rows != nullptr
            ? tensor_by_rows<float>(kVectorsTensor, {sizes[0], dim}, stream_rows)
            : streamed_tensor<float>(kVectorsTensor, {sizes[0], dim}, stream_vectors));
    draft.tensors.push_back(tensor_of(flags_name(kVectorsTensor), tensors[0].trained));
    add_bucket_tensor(draft, layout->buckets);
  };
  return {layout, &layout->words};
}

}  // namespace firth
