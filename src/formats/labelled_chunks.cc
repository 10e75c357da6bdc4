#include "formats/labelled_chunks.h"

#include <algorithm>

#include "formats/labels.h"
#include "formats/line_chunks.h"
#include "formats/table_chunks.h"
#include "io/lines.h"
#include "text/word_breaker.h"

namespace firth {
namespace {

using LabelRule = RecordRules::Labels;

// Returns false if the record has no label, and must be dropped.
template <class Place>
bool give_labels(std::string labels, Chunk& chunk, ReadLog log, const Place& place) {
  if (labels.empty()) {
    ++log.account.dropped_rows["missing_label"];
    log.warnings.note("the label is missing, so the text is dropped", place());
    return false;
  }
  for_each_label(labels, [&](std::string_view label) {
    if (label.size() <= kMaxTokenBytes) return;
    fail<DataError>("{}: the label {} is longer than the limit of {} bytes", place(),
                    excerpt(label), kMaxTokenBytes);
  });
  chunk.labels.push_back(std::move(labels));
  return true;
}

std::vector<std::uint32_t> ends_of_lines(std::string_view text) {
  const bool only_lf = text.find('\r') == std::string_view::npos;
  std::vector<std::uint32_t> ends;
  for (std::size_t at = 0; at < text.size(); ends.push_back(at)) {
    at = only_lf ? text.find('\n', at) + 1
                 : after_break(text, std::find_if(text.begin() + at, text.end(), is_line_break) -
                                         text.begin());
  }
  return ends;
}

class LabelledLines final : public FileChunks {
 public:
  LabelledLines(Input& input, InputFile file, Tokenizer tokenizer, const RecordRules& rules,
                ReadLog log)
      : input_(input),
        file_(std::move(file)),
        pieces_(input, file_, Split::kBetweenRecords, tokenizer),
        rules_(rules),
        log_(log) {}

  bool fill(Chunk& chunk) override {
    const bool more = read_whole_lines(chunk);
    chunk.ends = ends_of_lines(chunk.text);
    const std::size_t lines = chunk.ends.size();
    if (rules_.labels == LabelRule::kErase) erase_labels(chunk.text);
    if (rules_.labels == LabelRule::kTake) take_labels(chunk);
    line_ += lines;
    return more;
  }

 private:
  bool read_whole_lines(Chunk& chunk) {
    chunk.text = unfinished_;
    unfinished_.clear();
    for (;;) {
      piece_.text.clear();
      const bool more = pieces_.fill(piece_);
      chunk.ids = piece_.ids;
      const std::string_view text = piece_.text;
      const std::size_t whole = text.find_last_of("\r\n") + 1;
      chunk.text += whole > 0 ? text.substr(0, whole) : text;
      if (whole > 0) unfinished_ = text.substr(whole);
      if (whole > 0 || !more) return more;
      if (chunk.text.size() > kMaxRecordBytes) {
        fail<DataError>("{}: the text is longer than the limit of {} bytes", place(0),
                        kMaxRecordBytes);
      }
    }
  }

  void take_labels(Chunk& chunk) {
    std::size_t kept = 0;
    std::vector<std::uint32_t> ends;
    for (std::size_t line = 0, start = 0; line < chunk.ends.size(); start = chunk.ends[line++]) {
      const auto text = std::span(chunk.text).subspan(start, chunk.ends[line] - start);
      if (std::ranges::all_of(text, is_space)) continue;
      std::string labels;
      erase_labels(text, &labels);
      if (labels.empty()) labels = composed(file_.top_folder);
      if (!give_labels(std::move(labels), chunk, log_, [&] { return place(line); })) continue;
      if (kept < start) std::ranges::copy(text, &chunk.text[kept]);
      ends.push_back(kept += text.size());
      chunk.lines.push_back(line_ + line + 1);
    }
    chunk.text.resize(kept);
    chunk.ends = std::move(ends);
    chunk.ids.clear();
  }

  std::string place(std::size_t line) const {
    if (file_.format == InputFormat::kFiles) return input_.name();
    return fmt::format(
        "{}, line {}{}", input_.name(), line_ + line + 1,
        file_.bytes.first > 0 ? fmt::format(" from byte {}", file_.bytes.first) : "");
  }

  Input& input_;
  InputFile file_;
  LineChunks pieces_;
  const RecordRules& rules_;
  ReadLog log_;
  Chunk piece_;
  std::string unfinished_;  // The start of a line, which the last piece ended within.
  std::uint64_t line_ = 0;
};

class LabelledTable final : public FileChunks {
 public:
  LabelledTable(OpenFile& file, const InputOptions& options, const RecordRules& rules, ReadLog log)
      : rules_(rules),
        has_ids_(!options.id_column.empty()),
        separator_(options.label_separator.empty() ? "|"
                                                   : unescaped_separator(options.label_separator)),
        table_(file, columns_of(options, rules), format_of(options, rules), log),
        log_(log) {}

  bool fill(Chunk& chunk) override {
    const OpenFile& file = table_.file();
    chunk.raw_header = table_.raw_header();
    for (std::size_t bytes = 0; bytes < Chunk::kBytes;) {
      if (!table_.next()) return false;
      if (has_ids_ && table_.drops_row_without(1)) continue;
      if (rules_.labels == LabelRule::kTake &&
          !give_labels(labels_in_cell(table_.text(has_ids_ ? 2 : 1), separator_), chunk, log_,
                       [&] { return file.place(); }))
        continue;
      const std::span<char> text = add_row(table_, has_ids_, chunk, log_.warnings);
      if (rules_.labels != LabelRule::kLeave) erase_labels(text);
      chunk.ends.push_back(chunk.text.size());
      bytes += text.size() + 64;
      if (rules_.raw) bytes += chunk.raw.emplace_back(table_.raw()).size();
    }
    return true;
  }

 private:
  static std::vector<Column> columns_of(const InputOptions& options, const RecordRules& rules) {
    std::vector<Column> columns = labelled_columns(options);
    columns.front().preferred = rules.text_column;
    columns.back().preferred = rules.label_column;
    if (rules.labels != LabelRule::kTake) columns.pop_back();
    return columns;
  }

  static TableFormat format_of(const InputOptions& options, const RecordRules& rules) {
    TableFormat format = table_format(options);
    format.items_on_lines = true;
    format.keeps_raw = rules.raw;
    return format;
  }

  const RecordRules& rules_;
  bool has_ids_;
  std::string separator_;
  Table table_;
  ReadLog log_;
};

}  // namespace

bool holds_labelled_lines(Input& input, const InputOptions& options) {
  std::string_view start = input.peek(256);
  return !options.input_format && options.text_column.empty() && options.label_column.empty() &&
         take_word(start).starts_with(kLabelPrefix);
}

std::unique_ptr<FileChunks> labelled_lines(Input& input, InputFile file, InputFormat format,
                                           const TextOptions& options, const RecordRules& rules,
                                           ReadLog log) {
  file.format = format;
  return std::make_unique<LabelledLines>(input, std::move(file),
                                         options.tokenizer.value_or(Tokenizer::kWords), rules, log);
}

std::vector<Column> labelled_columns(const InputOptions& options) {
  std::vector<Column> columns = doc_columns(options, {});
  columns.push_back({.role = "label",
                     .flag = "label-column",
                     .asked = options.label_column,
                     .usual = {"label", "labels"},
                     .rarer = {"class", "category", "tag", "tags"}});
  return columns;
}

std::unique_ptr<FileChunks> labelled_table(OpenFile& file, const InputOptions& options,
                                           const RecordRules& rules, ReadLog log) {
  return std::make_unique<LabelledTable>(file, options, rules, log);
}

}  // namespace firth
