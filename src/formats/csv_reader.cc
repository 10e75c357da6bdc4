#include "formats/csv_reader.h"

#include <algorithm>
#include <bit>
#include <cctype>
#include <cstring>
#include <utility>

#include "base/fail.h"
#include "io/lines.h"
#include "text/word_breaker.h"

namespace firth {
namespace {

constexpr std::size_t kPreviewLines = 30;
constexpr std::size_t kNowhere = std::string_view::npos;

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

std::size_t line_end(std::string_view text, std::size_t at) {
  return std::find_if(text.begin() + at, text.end(), is_line_break) - text.begin();
}

// Passes over bytes that are neither `lead` nor a tab or a line break, eight at a time. It may stop
// early, at another control character or near the end.
std::size_t skip_plain_bytes(std::string_view text, std::size_t at, char lead) {
  constexpr std::uint64_t kOnes = 0x0101010101010101;
  for (; at + 8 <= text.size(); at += 8) {
    std::uint64_t bytes = 0;
    std::memcpy(&bytes, text.data() + at, 8);
    const std::uint64_t others = bytes ^ (kOnes * static_cast<unsigned char>(lead));
    const std::uint64_t stops =
        (((bytes - kOnes * ('\r' + 1)) & ~bytes) | ((others - kOnes) & ~others)) & (kOnes << 7);
    if (stops != 0) return at + std::countr_zero(stops) / 8;
  }
  return at;
}

// The line breaks of a text that ends with a whole one, or is empty.
std::uint64_t count_lines(std::string_view text) {
  constexpr std::size_t kBlock = 240;  // A count that fits in a byte is quick in SIMD.
  std::uint64_t lines = text.empty() ? 0 : 1;
  for (std::size_t first = 0; first + 1 < text.size(); first += kBlock) {
    std::uint8_t count = 0;
    for (std::size_t at = first; at < std::min(first + kBlock, text.size() - 1); ++at)
      count += (text[at] == '\n' ? 1 : 0) |
               ((text[at] == '\r' ? 1 : 0) & (text[at + 1] != '\n' ? 1 : 0));
    lines += count;
  }
  return lines;
}

bool is_skipped(std::string_view text, std::string_view comment_marks) {
  return comment_marks.find(text[0]) != kNowhere &&
         (text.size() == 1 || text[1] == ' ' || is_line_break(text[1]));
}

// Moves to the first line that begins at or after `position`.
void seek_line(Input& input, std::uint64_t position) {
  input.seek(position - 1);
  Lines(input, kMaxRecordBytes).next();
  input.seek(input.position());  // So that the account and the stamp begin here.
}

}  // namespace

std::size_t CsvRow::filled() const {
  return bytes_.empty() ? 0 : std::ranges::find(ends_, bytes_.size()) - ends_.begin() + 1;
}

std::string_view CsvRow::operator[](std::size_t i) const {
  if (i >= size()) return {};
  const std::size_t start = i == 0 ? 0 : ends_[i - 1];
  return std::string_view(bytes_).substr(start, ends_[i] - start);
}

void CsvRow::clear() {
  bytes_.clear();
  ends_.clear();
}

void CsvRow::add(std::string_view cell) {
  ends_.emplace_back();
  extend(cell);
}

void CsvRow::extend(std::string_view more) {
  bytes_ += more;
  ends_.back() = bytes_.size();
}

std::vector<std::string> CsvRow::strings() const {
  std::vector<std::string> all(size());
  for (std::size_t i = 0; i < size(); ++i) all[i] = (*this)[i];
  return all;
}

// Returns the position after the closing quote, or `kNowhere`.
std::size_t CsvRow::take_quoted(std::string_view text, std::size_t at, Quoting quoting) {
  for (++at;;) {
    const std::size_t mark =
        quoting == Quoting::kBackslash ? text.find_first_of("\"\\", at) : text.find('"', at);
    if (mark == kNowhere) return kNowhere;
    bytes_ += text.substr(at, mark - at);
    at = mark + 1;
    const bool escapes = at < text.size() && (text[at] == '"' || text[at] == text[mark]);
    if (!escapes && text[mark] == '"') return at;
    bytes_ += escapes ? text[at++] : '\\';
  }
}

std::optional<CsvRow::Extent> CsvRow::split(std::string_view text, const CsvDialect& dialect,
                                            bool all) {
  const std::string_view separator = dialect.separator;
  const char lead = separator[0];
  const bool by_spaces = separator == " ";
  const auto is_separator = [&](std::size_t at) {
    if (text[at] != lead) return by_spaces && text[at] == '\t';
    return separator.size() == 1 || text.substr(at).starts_with(separator);
  };
  const auto ends_cell = [&](std::size_t at) {
    return at == text.size() || is_separator(at) || is_line_break(text[at]);
  };
  const auto skip_blanks = [&](std::size_t at) {
    while (at < text.size() && (text[at] == ' ' || text[at] == '\t') &&
           (by_spaces || !is_separator(at)))
      ++at;
    return at;
  };
  clear();
  Extent extent{.bytes = 0, .lines = 1, .well_quoted = true};
  std::size_t at = 0;
  for (bool more = true; more; at += more ? separator.size() : 0) {
    at = skip_blanks(at);
    const std::size_t start = bytes_.size();
    bool quoted = dialect.quoting != Quoting::kNone && text.substr(at).starts_with('"');
    if (quoted) {
      std::size_t end = take_quoted(text, at, dialect.quoting);
      if (end != kNowhere && !by_spaces) end = skip_blanks(end);
      if (!all && (end == kNowhere || end + separator.size() > text.size())) return std::nullopt;
      quoted = end != kNowhere && ends_cell(end);
      extent.well_quoted &= quoted || separator == "\t" || by_spaces;
      if (quoted) {
        extent.lines += std::count(bytes_.begin() + start, bytes_.end(), '\n');
        at = end;
      }
    }
    if (!quoted) {
      const std::size_t first = at;
      while (!ends_cell(at = skip_plain_bytes(text, at, lead))) ++at;
      const std::string_view cell = text.substr(first, at - first);
      if (bytes_.size() > start) bytes_.resize(start);
      if (!dialect.na_is_empty || cell != "NA")
        bytes_ += cell.substr(0, cell.find_last_not_of(" \t") + 1);
    }
    ends_.push_back(bytes_.size());
    if (ends_.size() > kMaxCells) return extent;
    more = at < text.size() && is_separator(at);
  }
  if (!all && at + 1 >= text.size()) return std::nullopt;
  extent.bytes = after_break(text, at);
  return extent;
}

std::string unescaped_separator(const std::string& text) {
  if (text == "tab" || text == "\\t") return "\t";
  if (text == "space") return " ";
  if (text.find_first_of("\"\r\n") != kNowhere)
    fail<OptionError>("--separator cannot hold a quote or a line break, as {} does", excerpt(text));
  return text;
}

bool has_only_whole_lines(Input& input, Range bytes) {
  if (input.is_converted()) return false;
  if (bytes.first > 0) seek_line(input, bytes.first);
  Lines lines(input, kMaxRecordBytes);
  for (std::optional<std::string_view> line;
       input.position() < bytes.last && (line = lines.next());) {
    if (std::ranges::count(*line, '"') % 2 == 1) return false;
  }
  return true;
}

std::string column_name(std::string_view cell) {
  std::string name;
  for (const unsigned char c : fold(cell)) {
    if (c >= 0x80 || std::isalnum(c) != 0) name += static_cast<char>(c);
  }
  return name;
}

char separator_of(std::string_view line) {
  const std::string_view before_attributes = line.substr(0, line.find(" {"));  // As networkx adds.
  for (const char separator : {'\t', ';', ','}) {
    if (CsvRow(before_attributes, separator).filled() > 1) return separator;
  }
  return ' ';
}

std::vector<std::string> CsvReader::preview() {
  const std::string_view text = input_.peek(1 << 20);
  std::vector<std::string> lines;
  for (Mark mark; mark.bytes < text.size() && lines.size() < kPreviewLines;) {
    const std::size_t end = line_end(text, mark.bytes);
    const std::string_view line = text.substr(mark.bytes, end - mark.bytes);
    mark = {after_break(text, end), mark.lines + 1};
    if (line.find_first_not_of(" \t;,\"") == kNowhere) continue;
    lines.emplace_back(line);
    previewed_.push_back(mark);
  }
  return lines;
}

std::string CsvReader::place_of_line(std::size_t previewed) const {
  return fmt::format("{}, line {}", input_.name(), previewed_.at(previewed + 1).lines);
}

void CsvReader::start(std::size_t lines, CsvDialect dialect, Range bytes) {
  input_.skip(previewed_.at(lines).bytes);
  input_.line = lines_read_ = previewed_[lines].lines;
  dialect_ = std::move(dialect);
  end_ = bytes.last;
  if (bytes.first == 0) return;
  seek_line(input_, std::max(bytes.first, input_.position()));
  lines_read_ = 0;
}

// A line without a quote is a row, so only the others need to be split to find their ends.
InputPiece CsvReader::take_rows(std::size_t bytes, std::string_view comment_marks) {
  std::string_view text = input_.peek(std::min(bytes, end_ - std::min(end_, input_.position())));
  if (text.ends_with('\r')) text.remove_suffix(1);  // It may be half of a CRLF.
  InputPiece piece = {.lines_before = lines_read_};
  CsvRow row;
  std::string_view rest = text;
  for (;;) {
    const std::size_t quote = rest.find('"');
    const std::string_view plain = rest.substr(0, rest.substr(0, quote).find_last_of("\r\n") + 1);
    lines_read_ += count_lines(plain);
    rest.remove_prefix(plain.size());
    if (quote == kNowhere || rest.starts_with(kByteOrderMark) || is_skipped(rest, comment_marks))
      break;
    const auto extent = row.split(rest, dialect_, false);
    if (!extent || !extent->well_quoted || row.size() > kMaxCells) break;
    lines_read_ += extent->lines;
    rest.remove_prefix(extent->bytes);
  }
  piece.bytes = text.substr(0, text.size() - rest.size());
  input_.skip(piece.bytes.size());
  return piece;
}

bool CsvReader::next(std::string_view comment_marks) {
  for (std::size_t wanted = 4096;;) {
    const std::string_view text = input_.peek(wanted);
    if (text.empty() || input_.position() >= end_) return false;
    if (text.starts_with(kByteOrderMark)) {  // Of a file that was joined on.
      input_.skip(3);
      continue;
    }
    input_.line = lines_read_ + 1;
    const bool skipped = is_skipped(text, comment_marks);
    // Past the limit, a quote that has not closed is a stray one.
    const bool at_limit = wanted >= kMaxRecordBytes;
    const bool all = text.size() < wanted || at_limit;
    const auto extent = skipped ? row_.split(text, {"\t"}, all) : row_.split(text, dialect_, all);
    if (!extent) {
      wanted *= 4;
      continue;
    }
    if (row_.size() > kMaxCells)
      fail<DataError>("{}: the row has more than the limit of {} cells", input_.place(), kMaxCells);
    if (!extent->well_quoted) {
      fail<DataError>(
          "{}: a quoted cell is not closed where it ends; within quotes, write \" as \"\", or see "
          "--quoting backslash and --quoting none",
          input_.place());
    }
    if (at_limit && extent->bytes == wanted)
      fail<DataError>("{}: the row is longer than the limit of {} bytes", input_.place(), wanted);
    const std::string_view raw = text.substr(0, extent->bytes);
    if (dialect_.separator == "\t" && extent->lines > 1 && row_.size() > 1 &&
        std::cmp_equal(std::ranges::count(raw, '\t'), extent->lines * (row_.size() - 1))) {
      fail<DataError>(
          "{}: a quote closes {} lines below, but each line could be a row; put a cell that begins "
          "with \" in quotes, and write its \" as \"\"; or see --quoting none",
          input_.place(), extent->lines - 1);
    }
    if (extent->lines > 1 && end_ - input_.position() < extent->bytes) {
      fail<DataError>(
          "{}: ranks cannot divide the file within this row; compress it, so that one "
          "rank reads it whole",
          input_.place());
    }
    const bool is_row = row_.filled() > 0 || (row_.size() == 1 && raw.starts_with('"'));
    input_.skip(extent->bytes);
    lines_read_ += extent->lines;
    raw_ = raw;
    if (!skipped && is_row) return true;
    wanted = 4096;
  }
}

}  // namespace firth
