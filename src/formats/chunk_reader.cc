#include "formats/chunk_reader.h"

#include <unistd.h>

#include <algorithm>

#include "formats/bag_chunks.h"
#include "formats/column_values.h"
#include "formats/json_records.h"
#include "formats/labelled_chunks.h"
#include "formats/line_chunks.h"
#include "formats/table_chunks.h"
#include "io/lent_file.h"
#include "io/lines.h"
#include "text/word_breaker.h"

namespace firth {
namespace {

// The format that a file seems to be in, if reading it as plain text is probably a mistake.
std::string_view format_by_look(std::string_view start) {
  if (looks_like_json(start)) return "jsonl";
  if (start.starts_with("%%MatrixMarket")) return "matrix-market";
  const std::string_view line = start.substr(0, start.find_first_of("\r\n"));
  const bool of_pairs = line.find_first_not_of("0123456789:.e+ ") == std::string_view::npos &&
                        line.find(' ') < line.find(':') && std::ranges::count(line, ':') > 0;
  return of_pairs ? "lda-c" : "";
}

}  // namespace

ChunkReader::ChunkReader(const InputPart& part, const TextOptions& options, InputWarnings& warnings)
    : part_(part), options_(options), warnings_(warnings) {
  for (const InputFile& file : part.files) {
    const Path& path = file.path;
    if (!is_standard_stream(path) && !LentFile::find(path) && file.storage != Storage::kMemory &&
        access(path.c_str(), R_OK) != 0)
      fail_to("open", path.string());
    if (is_standard_stream(path) || !std::filesystem::is_regular_file(path))
      total_raw_bytes_.reset();
    if (total_raw_bytes_)
      *total_raw_bytes_ += file.bytes.intersect({0, std::filesystem::file_size(path)}).size();
  }
  if (holds_bags(options.input_format) && !options.vocab.empty() && !part.files.empty())
    word_list_ = read_word_list(options.vocab, options.encoding);
}

std::unique_ptr<FileChunks> ChunkReader::open_file(const InputFile& file) {
  OpenFile& open = input_.emplace(file);
  const ReadLog log = {warnings_, account_};
  const auto table = [&]() -> std::unique_ptr<FileChunks> {
    if (part_.rules) return labelled_table(open, options_, *part_.rules, log);
    return std::make_unique<TableChunks>(open, options_, part_.columns, log);
  };
  if (open.text() == nullptr) return table();
  Input& input = *open.text();
  if (!file.in_folder) {
    input.begin_text(options_.encoding);
  } else if (!input.try_text(options_.encoding)) {
    if (file.bytes.first == 0) warnings_.note("not text, and left out", input.name());
    return nullptr;
  }
  if (holds_bags(file.format))
    return std::make_unique<BagChunks>(input, file.format, word_list_, warnings_);
  if (part_.rules && holds_labelled_lines(input, options_))
    return labelled_lines(input, file, InputFormat::kLines, options_, *part_.rules, log);
  if (file.format != InputFormat::kLines && file.format != InputFormat::kFiles) {
    if ((file.in_folder || part_.rules) && input.peek(1).empty()) return nullptr;
    if (file.format == InputFormat::kJsonl && !looks_like_json(input.peek(4096))) {
      fail<DataError>(
          "{} must begin with a JSON object that has the text, not {}; see --input-format",
          input.name(), excerpt(input.peek(64)));
    }
    return table();
  }
  const std::string_view look = format_by_look(input.peek(256));
  if (!look.empty() && !options_.input_format && file.bytes.first == 0) {
    warnings_.note(advice("read as plain text, though it looks like --input-format {}", look),
                   input.name());
  }
  if (part_.rules) return labelled_lines(input, file, file.format, options_, *part_.rules, log);
  return std::make_unique<LineChunks>(input, file, part_.split,
                                      options_.tokenizer.value_or(Tokenizer::kWords));
}

bool ChunkReader::next(Chunk& chunk) {
  chunk.text.clear();
  while (chunk.text.empty() && file_ < part_.files.size()) {
    // What a table reads as it opens belongs to its first chunk.
    const bool opening = !input_;
    if (opening) chunks_ = open_file(part_.files[file_]);
    const bool from_start = opening && input_->first_position() == 0;
    chunk = {.text = std::move(chunk.text),
             .file = file_,
             .position = from_start ? 0 : input_->position()};
    const bool more = chunks_ && chunks_->fill(chunk);
    if (!chunk.text.empty() && chunk.cells.size() < part_.columns.size()) add_folder_cells(chunk);
    chunk.bytes = input_->position() - chunk.position;
    raw_bytes_ = closed_raw_bytes_ + input_->raw_bytes();
    if (!more) close_file();
  }
  return !chunk.text.empty();
}

void ChunkReader::add_folder_cells(Chunk& chunk) const {
  const Path& path = part_.files[file_].path;
  for (const Column& column : part_.columns) {
    if (column.asked != kFolderColumn) {
      fail<OptionError>("--{} needs a table, and {} is none; see --input-format, or name '{}'",
                        column.flag, path.string(), kFolderColumn);
    }
    chunk.cells.push_back(
        {composed(absolute(path).lexically_normal().parent_path().filename().string())});
  }
}

void ChunkReader::close_file() {
  if (!input_) return;
  input_->add_stamp_to(stamps_);
  closed_raw_bytes_ += input_->raw_bytes();
  chunks_.reset();
  input_.reset();
  ++file_;
}

Progress ChunkReader::progress(std::uint64_t tokens) const {
  Progress progress{.tokens_per_second = static_cast<double>(tokens) / stopwatch_.seconds()};
  const auto read = static_cast<double>(std::min(raw_bytes_.load(), total_raw_bytes_.value_or(0)));
  if (read == 0) return progress;
  const double fraction = read / static_cast<double>(total_raw_bytes_.value());
  progress.fraction = fraction;
  progress.seconds_left = stopwatch_.seconds() * (1 - fraction) / fraction;
  return progress;
}

std::vector<InputStamp> ChunkReader::finish() {
  close_file();
  return std::move(stamps_);
}

}  // namespace firth
