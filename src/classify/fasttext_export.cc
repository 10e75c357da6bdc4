// fastText has no weights, offsets, linear columns or calibration, but can hold them all. A weight
// is multiplied into its row. A linear column gets an output row that picks it. A last column of
// ones has a mean of 1 in every text, and so carries the offsets.

#include "model/fasttext_export.h"

#include "classify/fasttext_files.h"
#include "formats/labels.h"
#include "model/fasttext_format.h"

namespace firth {
namespace {

void check_exportable(const ClassifierTables& tables) {
  const ClassifierSettings& settings = tables.space.settings;
  if (!settings.mean) {
    fail<OptionError>(
        "{} was trained without --fasttext, so it scales each text's bag to unit length, "
        "which fastText cannot; train it with that",
        tables.model.name());
  }
  if (settings.imported && !tables.space.index.empty()) {
    fail<OptionError>(
        "{} comes from a .ftz that was pruned by fastText's -cutoff, which a .bin cannot "
        "express; give fastText that .ftz",
        tables.model.name());
  }
}

bool adds_end_of_line(const ClassifierTables& tables) {
  return !tables.space.settings.imported && !tables.model.find(kEndOfLine);
}

FasttextHeader classifier_header(const ClassifierTables& tables, std::size_t dim) {
  const ClassifierSettings& settings = tables.space.settings;
  const std::size_t words = tables.model.size() + (adds_end_of_line(tables) ? 1 : 0);
  const auto narrow = [](std::size_t number) { return static_cast<std::int32_t>(number); };
  return {.dim = narrow(dim),
          .min_count = 1,
          .word_ngrams = narrow(settings.word_ngrams),
          .loss = settings.tree         ? FasttextHeader::kHierarchical
                  : settings.one_vs_all ? FasttextHeader::kOneVsAll
                                        : FasttextHeader::kSoftmax,
          .model = FasttextHeader::kSupervised,
          .buckets = narrow(settings.hasher.buckets),
          .min_n = narrow(settings.hasher.min_n),
          .max_n = narrow(settings.hasher.max_n),
          .entries = narrow(words + tables.labels.size()),
          .words = narrow(words),
          .labels = narrow(tables.labels.size()),
          .tokens = static_cast<std::int64_t>(tables.model.account().tokens)};
}

}  // namespace

void export_fasttext_classifier(const ClassifierTables& tables, const Path& path) {
  check_exportable(tables);
  const FeatureSpace& space = tables.space;
  const ClassifierSettings& settings = space.settings;
  const std::size_t linear = settings.linear ? tables.labels.size() : 0;
  std::vector<float> row(settings.dim + linear + (settings.imported ? 0 : 1));
  const FasttextHeader header = classifier_header(tables, row.size());
  Output output(path, Compression::kByName);
  write_value(output, header);
  write_fasttext_words(tables.model, output);
  if (adds_end_of_line(tables)) write_fasttext_entry(kEndOfLine, 1, 0, output);
  for (Id label = 0; label < tables.labels.size(); ++label) {
    write_fasttext_entry(std::string(kLabelPrefix).append(tables.labels[label]),
                         tables.labels.counts()[label], 1, output);
  }

  write_value(output, FasttextMatrix{0, std::int64_t{header.words} + header.buckets, header.dim});
  const auto first_bucket = static_cast<Id>(header.words);
  for (Id i = 0; i < first_bucket + settings.hasher.buckets; ++i) {
    std::ranges::fill(row, 0);
    const auto own = i < space.words    ? i
                     : i < first_bucket ? std::nullopt
                                        : space.row_of_bucket(i - first_bucket);
    if (own) {
      const std::span<const float> stored = tables.rows.row(*own);
      std::ranges::copy(stored.last(linear),
                        std::ranges::copy(stored.first(settings.dim), row.begin()).out);
      for (float& value : row) value *= space.weights.empty() ? 1 : space.weights[*own];
    }
    if (!settings.imported) row.back() = 1;
    output.write(bytes_of(std::span(row)));
  }

  write_value(output, FasttextMatrix{0, header.labels, header.dim});
  for (std::size_t i = 0; i < tables.labels.size(); ++i) {
    std::ranges::fill(row, 0);
    if (i < tables.offsets.size()) {  // A tree has one output fewer than labels.
      if (settings.dim > 0)
        std::ranges::copy(tables.output_rows[i].first(settings.dim), row.begin());
      if (settings.linear) row[settings.dim + i] = 1;
      if (!settings.imported) row.back() = tables.offsets[i];
      for (float& value : row) value *= settings.calibration.scale;
      row.back() += settings.calibration.shift;
    }
    output.write(bytes_of(std::span(row)));
  }
  output.commit();
}

}  // namespace firth
