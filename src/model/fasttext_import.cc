#include "model/fasttext_import.h"

#include "json/json.h"
#include "model/fasttext_reader.h"
#include "model/spooled_rows.h"
#include "model/word_vectors.h"
#include "options/option_lists.h"

namespace firth {

std::shared_ptr<const ModelFile> import_fasttext(Input& input, const KindInfo& kind,
                                                 const Path& output, const Path& scratch) {
  FasttextReader reader(input);
  const FasttextHeader header = reader.read_header();
  if (header.model == FasttextHeader::kSupervised)
    fail<DataError>("{} is a fastText classifier, and has no word vectors; open it as a model",
                    input.name());
  const Vocabulary words = reader.read_entries(header.words, FasttextReader::kWord);
  reader.read_entries(header.labels, FasttextReader::kLabel);  // They have no rows here.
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
