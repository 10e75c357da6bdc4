#include "formats/line_chunks.h"

#include <algorithm>

#include "base/fail.h"
#include "io/lines.h"
#include "text/word_breaker.h"

namespace firth {

LineChunks::LineChunks(Input& input, const InputFile& file, Split split, Tokenizer tokenizer)
    : input_(input),
      file_(file),
      tokenizer_(tokenizer),
      borders_(split == Split::kBetweenRecords && file.bytes.size() != InputFile::kToTheEnd
                   ? "\n"
                   : " \t\n"),
      at_border_(file.bytes.first == 0 || input.is_converted()) {
  if (!at_border_) input_.seek(file.bytes.first - 1);
}

// A rank reads from the first border at or after its range's start to the first at or after its
// end. A compressed or re-encoded file cannot be entered midway, so every rank decodes it from the
// start and cuts the same chunks. It keeps those that begin while the decoder is within its range.
bool LineChunks::fill(Chunk& chunk) {
  if (at_border_ && raw_position_ >= file_.bytes.last) return false;
  if (at_border_) in_part_ = raw_position_ >= file_.bytes.first;

  // A byte is always held back, so a file that has text cannot end just after a cut.
  const std::string_view text = input_.peek(Chunk::kBytes + 1);
  const std::size_t size = chunk_size(text);
  const bool last = size == text.size();
  chunk.text = text.substr(0, in_part_ ? size : 0);
  at_border_ = size > 0 && borders_.find(text[size - 1]) != std::string_view::npos;
  input_.skip(size);
  raw_position_ = input_.is_converted() ? input_.raw_bytes() : input_.position();

  if (file_.format == InputFormat::kFiles) {
    join_lines(chunk.text);
    chunk.ids = {composed(file_.path.lexically_normal().string())};
    if (last) chunk.text += '\n';
  } else if (last && !chunk.text.empty() && !is_line_break(chunk.text.back())) {
    chunk.text += '\n';
  }
  return !last;
}

std::size_t LineChunks::chunk_size(std::string_view text) const {
  const std::size_t size = text.size() <= Chunk::kBytes ? text.size() : find_cut(text);
  if (input_.is_converted()) return size;
  const Range bytes = file_.bytes;
  const std::uint64_t goal = std::max(in_part_ ? bytes.last : bytes.first, input_.position() + 1);
  const std::size_t border =
      text.substr(0, size).find_first_of(borders_, goal - input_.position() - 1);
  return border == std::string_view::npos ? size : border + 1;
}

std::size_t LineChunks::find_cut(std::string_view text) const {
  if (borders_ == "\n") {
    const std::size_t line_end = text.rfind('\n', Chunk::kBytes - 1);
    if (line_end != std::string_view::npos) return line_end + 1;
  }
  for (std::size_t cut = Chunk::kBytes; cut > 0; --cut) {
    if (is_space(text[cut - 1]) && !text.substr(cut - 1).starts_with("\r\n")) return cut;
  }
  // Text without spaces, such as Chinese: cut after a mark that no word contains.
  if (tokenizer_ == Tokenizer::kWords) {
    for (const std::string_view mark :
         {"。", "、", "!", "?", "/", "-", "\"", "|", "，", ",", ";"}) {
      const std::size_t at = text.substr(0, Chunk::kBytes).rfind(mark);
      if (at != std::string_view::npos) return at + mark.size();
    }
  }
  fail<DataError>("{} has more than {} bytes in a row without a space or a line break, from {}",
                  input_.name(), Chunk::kBytes, excerpt(text));
}

}  // namespace firth
