#include <fmt/ranges.h>

#include <algorithm>

#include "base/parquet_library.h"
#include "classify/predictions.h"
#include "formats/labels.h"
#include "io/lines.h"
#include "text/word_breaker.h"

namespace firth {
namespace {

// For each of the model's labels, whether --keep names it.
std::vector<bool> labels_to_keep(const ClassifierTables& tables,
                                 std::span<const std::string> keep) {
  const StoredKeys& labels = tables.labels;
  std::vector<bool> kept(labels.size());
  for (std::string_view name : keep) {
    if (name.starts_with(kLabelPrefix)) name.remove_prefix(kLabelPrefix.size());
    const auto label = labels.find(labels.find(name) ? std::string(name) : composed(name));
    if (!label) {
      std::vector<std::string> some(std::min<std::size_t>(labels.size(), 10));
      for (std::size_t i = 0; i < some.size(); ++i) some[i] = excerpt(labels[i]);
      fail<OptionError>("--keep {} is none of the model's {} labels: {}{}", excerpt(name),
                        labels.size(), fmt::join(some, ", "),
                        some.size() < labels.size() ? " and more" : "");
    }
    kept[*label] = true;
  }
  return kept;
}

// Takes the chunks in order, with whether each record passes.
class RecordCopier {
 public:
  RecordCopier(const InputPart& part, Output& output) : output_(output) {
    for (const InputFile& file : part.files) {
      if (file.storage == Storage::kMemory)
        fail<OptionError>(
            "--keep copies the records of files; filter a table in memory by its predictions");
      if (file.storage != part.files[0].storage || file.format != part.files[0].format)
        fail<OptionError>("--keep copies records unchanged, so {} and {} must have one format",
                          part.files[0].path.string(), file.path.string());
    }
    const std::string& name = output.file().name();
    const bool from_parquet = part.files.at(0).storage != Storage::kText;
    if (output.take_parquet_promise() != from_parquet) {
      fail<OptionError>("--keep copies records unchanged, so {} must {}be named as Parquet", name,
                        from_parquet ? "" : "not ");
    }
    const InputFormat format = part.files[0].format;
    if (!from_parquet && format > InputFormat::kFiles &&
        format_by_name(name).value_or(format) != format)
      fail<OptionError>("--keep copies records unchanged, so {} must be named as {} is", name,
                        part.files[0].path.string());
    if (!from_parquet) return;
    parquet_ = filter_parquet(name, [&output](std::string_view bytes) { output.write(bytes); });
    path_ = part.files[0].path;
  }

  void add(const LabelledChunk& labelled, const std::vector<bool>& passes) {
    if (parquet_) {
      if (labelled.chunk.file != file_) copy_parquet();
      path_ = labelled.file.path;
      file_ = labelled.chunk.file;
      bits_.resize(divide_up(rows_ + passes.size(), 8));
      for (const bool pass : passes) {
        bits_[rows_ / 8] = static_cast<char>(bits_[rows_ / 8] | (pass ? 1 << rows_ % 8 : 0));
        ++rows_;
      }
      return;
    }
    const Chunk& chunk = labelled.chunk;
    write_header(labelled);
    for (std::size_t i = 0; i < passes.size(); ++i) {
      if (!passes[i]) continue;
      if (!chunk.raw.empty() && labelled.file.format == InputFormat::kJsonl) {
        std::string object = chunk.raw[i];
        join_lines(object);
        write_line(object);
      } else if (!chunk.raw.empty()) {
        write_line(chunk.raw[i]);
      } else {
        write_line(chunk.ids.empty() ? labelled.texts[i] : chunk.ids[i]);
      }
    }
  }

  void finish() {
    if (!parquet_) return;
    copy_parquet();
    parquet_->finish();
  }

 private:
  void write_header(const LabelledChunk& labelled) {
    const std::string& header = labelled.chunk.raw_header;
    if (header_ && *header_ != header)
      fail<DataError>("{} has other columns than the files before it", labelled.file.path.string());
    if (!header_ && !header.empty()) {
      output_.write(header);
      output_.write(labelled.chunk.raw.at(0).ends_with("\r\n") ? "\r\n" : "\n");
    }
    header_ = header;
  }

  void write_line(std::string_view line) {
    output_.write(line);
    if (line.empty() || !is_line_break(line.back())) output_.write("\n");
  }

  // Only the texts' column has been read so far. The file is now read whole.
  void copy_parquet() {
    parquet_->copy(path_, bits_);
    bits_.clear();
    rows_ = 0;
  }

  Output& output_;
  std::optional<std::string> header_;
  std::unique_ptr<ParquetFilter> parquet_;
  Path path_;
  std::size_t file_ = 0;
  std::string bits_;  // One for each row of that file so far.
  std::size_t rows_ = 0;
};

}  // namespace

Account write_kept_records(const Predictor& predictor, std::span<const Path> inputs,
                           PredictOptions options, Output& output, const Monitor& monitor) {
  const LabelChoice choice = LabelChoice::of(options);
  const std::vector<bool> kept = labels_to_keep(predictor.tables, options.keep);
  options.id_column.clear();  // A row without an id would be dropped.
  const TextStream stream(predictor, inputs, options, {.raw = true});
  RecordCopier copier(stream.part, output);
  std::uint64_t left_out = 0;
  Account account = stream.run({&choice, 1}, monitor, [&](const LabelledChunk& labelled) {
    std::vector<bool> passes(labelled.texts.size());
    for (std::size_t i = 0; i < passes.size(); ++i)
      passes[i] = std::ranges::any_of(labelled.labels_of(i),
                                      [&](Prediction each) { return kept[each.label]; });
    return [&, passes = std::move(passes)] {
      copier.add(labelled, passes);
      left_out += std::ranges::count(passes, false);
    };
  });
  copier.finish();
  account.dropped_rows["not_kept"] = left_out;
  return account;
}

}  // namespace firth
