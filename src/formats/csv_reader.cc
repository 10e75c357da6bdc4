#include "formats/csv_reader.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include "base/fail.h"
#include "io/lines.h"
#include "text/word_breaker.h"

namespace firth {
namespace {

constexpr std::size_t kPreviewLines = 30;
constexpr std::size_t kNowhere = std::string_view::npos;

std::size_t line_end(std::string_view text, std::size_t at) {
  return std::find_if(text.begin() + at, text.end(), is_line_break) - text.begin();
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

// Returns the position after the closing quote, or `kNowhere`.
std::size_t CsvRow::take_quoted(std::string_view text, std::size_t at) {
  for (++at;; ++at) {
    const std::size_t quote = text.find('"', at);
    if (quote == kNowhere) return kNowhere;
    bytes_ += text.substr(at, quote - at);
    at = quote + 1;
    if (!text.substr(at).starts_with('"')) return at;
    bytes_ += '"';
  }
}

std::optional<CsvRow::Extent> CsvRow::split(std::string_view text, char separator, bool all,
                                            bool na_is_empty) {
  const auto parts = [&](char c) { return c == separator || (separator == ' ' && c == '\t'); };
  const auto ends_cell = [&](char c) { return parts(c) || is_line_break(c); };
  const auto skip_blanks = [&](std::size_t at) {
    while (at < text.size() && (text[at] == ' ' || (text[at] == '\t' && separator != '\t'))) ++at;
    return at;
  };
  clear();
  Extent extent{.bytes = 0, .lines = 1, .well_quoted = true};
  std::size_t at = 0;
  for (bool more = true; more; at += more ? 1 : 0) {
    at = skip_blanks(at);
    const std::size_t start = bytes_.size();
    bool quoted = text.substr(at).starts_with('"');
    if (quoted) {
      std::size_t end = take_quoted(text, at);
      if (end == kNowhere && !all) return std::nullopt;
      if (end != kNowhere && separator != ' ') end = skip_blanks(end);
      quoted = end == text.size() || (end != kNowhere && ends_cell(text[end]));
      extent.well_quoted &= quoted || separator == '\t' || separator == ' ';
      if (quoted) {
        extent.lines += std::count(bytes_.begin() + start, bytes_.end(), '\n');
        at = end;
      }
    }
    if (!quoted) {
      const std::size_t end = std::find_if(text.begin() + at, text.end(), ends_cell) - text.begin();
      const std::string_view cell = text.substr(at, end - at);
      bytes_.resize(start);
      if (!na_is_empty || cell != "NA") bytes_ += cell.substr(0, cell.find_last_not_of(" \t") + 1);
      at = end;
    }
    ends_.push_back(bytes_.size());
    if (ends_.size() > kMaxCells) return extent;
    more = at < text.size() && parts(text[at]);
  }
  if (!all && at + 1 >= text.size()) return std::nullopt;
  extent.bytes = after_break(text, at);
  return extent;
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

void CsvReader::start(std::size_t lines, char separator) {
  input_.skip(previewed_.at(lines).bytes);
  input_.line = lines_read_ = previewed_[lines].lines;
  separator_ = separator;
}

bool CsvReader::next(std::string_view comment_marks) {
  for (std::size_t wanted = 4096;;) {
    const std::string_view text = input_.peek(wanted);
    if (text.empty()) return false;
    if (text.starts_with("\xEF\xBB\xBF")) {  // Of a file that was joined on.
      input_.skip(3);
      continue;
    }
    input_.line = lines_read_ + 1;
    const bool skipped = comment_marks.find(text[0]) != kNowhere &&
                         (text.size() == 1 || text[1] == ' ' || is_line_break(text[1]));
    // Past the limit, a quote that has not closed is a stray one.
    const bool at_limit = wanted >= kMaxRecordBytes;
    const auto extent = row_.split(text, skipped ? '\t' : separator_,
                                   text.size() < wanted || at_limit, na_is_empty_);
    if (!extent) {
      wanted *= 4;
      continue;
    }
    if (row_.size() > kMaxCells)
      fail<DataError>("{}: the row has more than the limit of {} cells", input_.place(), kMaxCells);
    if (!extent->well_quoted) {
      fail<DataError>(
          R"({}: a quoted cell is not closed where it ends; within quotes, write " as "")",
          input_.place());
    }
    if (at_limit && extent->bytes == wanted)
      fail<DataError>("{}: the row is longer than the limit of {} bytes", input_.place(), wanted);
    const std::string_view raw = text.substr(0, extent->bytes);
    if (separator_ == '\t' && extent->lines > 1 && row_.size() > 1 &&
        std::cmp_equal(std::ranges::count(raw, '\t'), extent->lines * (row_.size() - 1))) {
      fail<DataError>(
          "{}: a quote closes {} lines below, but each line could be a row; put a cell that begins "
          "with \" in quotes, and write its \" as \"\"",
          input_.place(), extent->lines - 1);
    }
    const bool is_row = row_.filled() > 0 || (row_.size() == 1 && raw.starts_with('"'));
    input_.skip(extent->bytes);
    lines_read_ += extent->lines;
    if (!skipped && is_row) return true;
    wanted = 4096;
  }
}

}  // namespace firth
