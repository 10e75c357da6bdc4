// A matrix of documents by words, as UCI or Matrix Market. Both count from 1.
#include <algorithm>
#include <array>
#include <deque>

#include "base/key_table.h"
#include "base/parse.h"
#include "formats/bag_of_words.h"
#include "formats/entries.h"
#include "text/word_breaker.h"

namespace firth {
namespace {

// An empty document takes no room in the file, and some in the model.
constexpr std::uint64_t kMostDocumentsBeyondEntries = 1'000'000;

class BagMatrix final : public BagOfWordsReader {
 public:
  BagMatrix(Input& input, InputFormat format, std::optional<std::size_t> words,
            InputWarnings& warnings)
      : input_(input), lines_(input) {
    format == InputFormat::kUci ? read_uci_header() : read_market_header();
    if (input_.lacks_room(promised_, dense_ ? 2 : 4))
      fail<DataError>("{} promises {} entries, and is too short for them", input_.name(),
                      promised_);
    transposed_ = words == rows_ && words != columns_;
    if (transposed_)
      warnings.note(advice("its rows match --vocab, and are taken for words"), input_.name());
    if (words && !transposed_ && *words != columns_) {
      fail<DataError>(
          "{} is for {} words, and --vocab lists {}; give it one word a line, and no header",
          input_.name(), columns_, *words);
    }
    documents_ = transposed_ ? columns_ : rows_;
    if (documents_ > 2 * promised_ + kMostDocumentsBeyondEntries)
      fail<DataError>("{} promises {} documents for only {} entries", input_.name(), documents_,
                      promised_);
    read_entries();
    const auto order = [](const Entry& each) { return std::pair(each.document, each.bag.word); };
    if (!std::ranges::is_sorted(entries_, {}, order)) std::ranges::sort(entries_, {}, order);
  }

  bool next_document() override { return ++begun_ <= documents_; }

  std::optional<BagEntry> next_entry() override {
    if (entries_.empty() || entries_.front().document >= begun_) return std::nullopt;
    const BagEntry entry = entries_.front().bag;
    entries_.pop_front();
    return entry;
  }

 private:
  struct Entry {
    std::uint32_t document;
    BagEntry bag;
  };

  // The numbers of the next line that has any, which must be `count` of them. False at the end.
  bool next_numbers(std::size_t count, std::string_view what) {
    const auto separates = [](char c) { return is_space(c) || c == ',' || c == ';' || c == '"'; };
    while (const auto line = lines_.next()) {
      if (line->starts_with('%')) continue;
      std::size_t found = 0;
      for (const char* at = line->begin(); found <= count; ++found) {
        const char* const start = std::find_if_not(at, line->end(), separates);
        if (start == line->end()) break;
        at = std::find_if(start, line->end(), separates);
        numbers_[found] = {start, at};
      }
      if (found == count) return true;
      if (found > 0)
        fail<DataError>("{}: expected {}, not {}", input_.place(), what, excerpt(*line));
    }
    return false;
  }

  void need_numbers(std::size_t count, std::string_view what) {
    if (!next_numbers(count, what)) fail<DataError>("{} ends before {}", input_.name(), what);
  }

  std::uint64_t size_at(std::size_t i, std::string_view what) const {
    return checked_number(numbers_[i], what, 0, kMaxKeys, input_);
  }

  void take_promise(std::string_view text) {
    const std::int64_t entries = parse_integer(text).value_or(-1);
    if (entries < 0 || entries > std::int64_t{1} << 62)
      fail<DataError>("{}: expected the number of entries, not {}", input_.place(), excerpt(text));
    promised_ = entries;
  }

  void read_uci_header() {
    for (auto [size, what] : {std::pair(&rows_, "the number of documents"),
                              std::pair(&columns_, "the number of words")}) {
      need_numbers(1, what);
      *size = size_at(0, what);
    }
    need_numbers(1, "the number of entries");
    take_promise(numbers_[0]);
  }

  void read_market_header() {
    const std::string banner = fold(lines_.next().value_or(""));
    std::vector<std::string_view> parts = split_spaces(banner);
    parts.resize(5);
    dense_ = parts[2] == "array";
    pattern_ = parts[3] == "pattern";
    symmetric_ = parts[4] == "symmetric";
    if (parts[0] != "%%matrixmarket" || (!dense_ && parts[2] != "coordinate") ||
        parts[3] == "complex" || (dense_ && pattern_) || (!symmetric_ && parts[4] != "general")) {
      fail<DataError>(
          "{}: expected a line like '%%MatrixMarket matrix coordinate integer general', not {}",
          input_.place(), excerpt(banner));
    }
    need_numbers(dense_ ? 2 : 3, "the matrix's size");
    rows_ = size_at(0, "the number of rows");
    columns_ = size_at(1, "the number of columns");
    if (symmetric_ && rows_ != columns_)
      fail<DataError>("{}: a symmetric matrix must be square", input_.place());
    if (dense_) {
      promised_ = symmetric_ ? rows_ * (rows_ + 1) / 2 : rows_ * columns_;
    } else {
      take_promise(numbers_[2]);
    }
  }

  void read_entries() {
    const std::size_t width = dense_ ? 1 : pattern_ ? 2 : 3;
    const std::string_view what = dense_ ? "a count" : "a document, a word and a count";
    std::uint64_t found = 0;
    for (std::uint32_t row = 0, column = 0; next_numbers(width, what);) {
      if (++found > promised_)
        fail<DataError>("{}: the header promises only {}", input_.place(),
                        plural(promised_, "entry", "entries"));
      if (!dense_) {
        row = checked_number(numbers_[0], "a row", 1, rows_, input_) - 1;
        column = checked_number(numbers_[1], "a column", 1, columns_, input_) - 1;
      }
      const std::uint32_t count =
          pattern_ ? 1 : checked_number(numbers_[width - 1], "a count", 0, kMaxBagCount, input_);
      if (count > 0) {
        entries_.push_back(transposed_ ? Entry{column, {row, count}} : Entry{row, {column, count}});
        if (symmetric_ && row != column) entries_.push_back({column, {row, count}});
      }
      if (dense_ && ++row == rows_) {  // An array lists one column after another.
        ++column;
        row = symmetric_ ? column : 0;
      }
    }
    if (found < promised_)
      fail<DataError>("{} promises {}, and ends after {}", input_.name(),
                      plural(promised_, "entry", "entries"), found);
  }

  Input& input_;
  Lines lines_;
  std::array<std::string_view, 4> numbers_;
  bool dense_ = false;
  bool pattern_ = false;
  bool symmetric_ = false;
  bool transposed_ = false;
  std::uint64_t rows_ = 0;
  std::uint64_t columns_ = 0;
  std::uint64_t promised_ = 0;
  std::uint64_t documents_ = 0;
  std::uint64_t begun_ = 0;
  std::deque<Entry> entries_;
};

}  // namespace

std::unique_ptr<BagOfWordsReader> open_bag_matrix(Input& input, InputFormat format,
                                                  std::optional<std::size_t> words,
                                                  InputWarnings& warnings) {
  return std::make_unique<BagMatrix>(input, format, words, warnings);
}

}  // namespace firth
