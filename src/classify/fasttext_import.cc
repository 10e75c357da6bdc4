#include <algorithm>
#include <cmath>

#include "classify/fasttext_files.h"
#include "formats/labels.h"
#include "json/json.h"
#include "model/fasttext_reader.h"
#include "model/spooled_rows.h"
#include "model/vector_tables.h"

namespace firth {
namespace {

ClassifierSettings imported_settings(const FasttextHeader& header, const FasttextReader& reader) {
  if (header.labels == 0 || header.loss < FasttextHeader::kHierarchical ||
      header.loss > FasttextHeader::kOneVsAll)
    reader.fail_damaged("its header is malformed");
  if (header.word_ngrams > kLongestWordNgram || header.buckets > kMostClassifierBuckets) {
    reader.refuse(fmt::format("beyond a classifier's limits of n-grams of {} words and {} buckets",
                              kLongestWordNgram, kMostClassifierBuckets));
  }
  const bool has_subwords = header.max_n >= std::max(1, int{header.min_n});
  return {.dim = static_cast<std::size_t>(header.dim),
          .one_vs_all = header.loss == FasttextHeader::kOneVsAll ||
                        header.loss == FasttextHeader::kNegativeSampling,
          .tree = header.loss == FasttextHeader::kHierarchical,
          .word_ngrams = static_cast<std::size_t>(std::max(1, int{header.word_ngrams})),
          .hasher = {static_cast<std::size_t>(has_subwords ? header.min_n : 0),
                     static_cast<std::size_t>(has_subwords ? header.max_n : 0),
                     static_cast<std::uint32_t>(header.buckets), false},
          .mean = true,
          .imported = true};
}

Json imported_options(const ClassifierSettings& settings) {
  return {{"loss", settings.one_vs_all ? "one-vs-all" : "softmax"},
          {"hierarchical", settings.tree},
          {"word_ngrams", settings.word_ngrams},
          {"min_n", std::max<std::size_t>(settings.hasher.min_n, 1)},
          {"max_n", settings.hasher.max_n},
          {"buckets", settings.hasher.buckets},
          {"dim", settings.dim},
          {"fasttext", true},
          {"tokenizer", "whitespace"}};
}

Vocabulary without_prefix(const Vocabulary& entries, const FasttextReader& reader) {
  Vocabulary labels;
  for (Id id = 0; id < entries.size(); ++id) {
    std::string_view name = entries.keys[id];
    if (name.starts_with(kLabelPrefix) && name != kLabelPrefix)
      name.remove_prefix(kLabelPrefix.size());
    if (labels.add(name, entries.counts[id]) != id)
      reader.fail_damaged("it repeats the label " + excerpt(name));
  }
  return labels;
}

// Below this bound no sum of products can overflow.
std::span<const float> bounded(std::span<const float> row, const FasttextReader& reader) {
  int faults = 0;
  for (const float value : row) faults |= std::abs(value) <= 1e9F ? 0 : 1;
  if (faults != 0) reader.fail_damaged("a vector holds a huge number, so its training diverged");
  return row;
}

// Each row's dot products with the first `width` output rows.
Tensor score_rows_tensor(const Tensor& rows, std::vector<float> outputs, std::size_t width) {
  const std::size_t dim = rows.shape[1];
  const auto stream = [=, outputs = std::move(outputs)](const Sink& sink) {
    std::vector<float> waiting;
    std::vector<float> scores;
    rows.stream([&](std::string_view bytes) {
      const std::span numbers(reinterpret_cast<const float*>(bytes.data()),
                              bytes.size() / sizeof(float));
      waiting.insert(waiting.end(), numbers.begin(), numbers.end());
      const std::size_t whole = waiting.size() / dim;
      scores.assign(whole * width, 0);
      for (std::size_t row = 0; row < whole; ++row)
        add_dots({outputs, dim}, 0, std::span(waiting).subspan(row * dim, dim),
                 std::span(scores).subspan(row * width, width));
      waiting.erase(waiting.begin(), waiting.begin() + whole * dim);
      sink(bytes_of(std::span(scores)));
    });
  };
  return streamed_tensor<float>(kScoreRowsTensor, {rows.shape[0], width}, stream);
}

}  // namespace

std::shared_ptr<const ModelFile> import_fasttext_classifier(Input& input, const KindInfo& kind,
                                                            const Path& output,
                                                            const Path& scratch) {
  FasttextReader reader(input);
  const FasttextHeader header = reader.read_header();
  const ClassifierSettings settings = imported_settings(header, reader);
  const Vocabulary words = reader.read_entries(header.words, FasttextReader::kWord);
  const Vocabulary labels =
      without_prefix(reader.read_entries(header.labels, FasttextReader::kLabel), reader);
  const auto kept = reader.read_kept_buckets(header);
  const bool pruned = header.kept_buckets >= 0;
  const std::size_t dim = settings.dim;

  SpooledRows rows(scratch, dim);
  const std::size_t count = words.size() + (pruned ? kept.size() : settings.hasher.buckets);
  if (!reader.begin_matrix(static_cast<std::int64_t>(count), header.dim) && pruned)
    reader.fail_damaged("it is pruned, but not quantised");
  for (std::size_t row = 0; row < count - kept.size(); ++row)
    rows.add(bounded(reader.next_row(), reader));
  for (const auto [bucket, row] : kept)
    rows.add(bounded(reader.decoded_row(words.size() + row), reader));
  std::vector<float> outputs;
  reader.begin_matrix(header.labels, header.dim);
  for (std::size_t row = 0; row < labels.size(); ++row)
    std::ranges::copy(bounded(reader.next_row(), reader), std::back_inserter(outputs));
  reader.read_end();

  ModelDraft draft(words);
  draft.set_kind(kind);
  draft.account.vocabulary = words.size();
  draft.set("options", imported_options(settings));
  settings.save(draft);
  std::ranges::move(key_tensors(labels, kLabelsPrefix), std::back_inserter(draft.tensors));
  auto next = kept.begin();
  const auto index =
      make_bucket_index(pruned ? settings.hasher.buckets : 0, [&](std::uint32_t bucket) {
        const bool is_kept = next != kept.end() && next->bucket == bucket;
        next += is_kept ? 1 : 0;
        return is_kept;
      });
  if (!index.empty()) draft.tensors.push_back(bucket_index_tensor(index));
  outputs.resize(settings.outputs(labels.size()) * dim);
  draft.tensors.push_back(tensor_of(kOutputTensor, std::span<const float>(outputs), dim));

  // Softmax depends only on differences, so the last label's score can be 0 and needs no column.
  const Tensor rows_tensor = rows.tensor(kFeatureRowsTensor);
  if (const std::size_t width = labels.size() - (settings.one_vs_all ? 0 : 1);
      width > 0 && width < dim) {
    std::vector<float> relative = outputs;
    for (std::size_t at = 0; !settings.one_vs_all && !settings.tree && at < width * dim; ++at)
      relative[at] -= outputs[width * dim + at % dim];
    draft.tensors.push_back(score_rows_tensor(rows_tensor, std::move(relative), width));
  }
  draft.tensors.push_back(rows_tensor);
  return save_model(draft, output, scratch, input.name());
}

}  // namespace firth
