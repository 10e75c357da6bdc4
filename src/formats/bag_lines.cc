// A document on each line: LDA-C's "2 0:3 7:1", or plain ids. Both count words from 0.
#include "base/key_table.h"
#include "base/parse.h"
#include "formats/bag_of_words.h"
#include "io/lines.h"

namespace firth {
namespace {

class BagLines final : public BagOfWordsReader {
 public:
  BagLines(Input& input, bool counted, std::optional<std::size_t> words)
      : input_(input),
        lines_(input, kMaxRecordBytes),
        counted_(counted),
        words_(static_cast<std::int64_t>(words.value_or(kMaxKeys))) {}

  // LDA-C writes an empty document as "0", so a blank line is none.
  bool next_document() override {
    while (const auto line = lines_.next()) {
      rest_ = *line;
      if (!counted_) return true;
      const std::string_view first = take_word(rest_);
      if (first.empty()) continue;
      promised_ = checked_number(first, "the number of the document's words", 0, kMaxKeys, input_);
      taken_ = 0;
      return true;
    }
    return false;
  }

  std::optional<BagEntry> next_entry() override {
    const std::string_view entry = take_word(rest_);
    if (entry.empty()) {
      if (counted_ && taken_ != promised_)
        fail<DataError>("{} promises {}, and has {}", input_.place(), plural(promised_, "word"),
                        taken_);
      return std::nullopt;
    }
    ++taken_;
    const std::size_t colon = counted_ ? entry.find(':') : entry.size();
    if (colon == std::string_view::npos)
      fail<DataError>("{}: expected id:count, not {}", input_.place(), excerpt(entry));
    return BagEntry{
        checked_number(entry.substr(0, colon), "a word's id", 0, words_ - 1, input_),
        counted_ ? checked_number(entry.substr(colon + 1), "a count", 0, kMaxBagCount, input_) : 1};
  }

 private:
  Input& input_;
  Lines lines_;
  bool counted_;
  std::int64_t words_;
  std::string_view rest_;
  std::size_t promised_ = 0;
  std::size_t taken_ = 0;
};

}  // namespace

std::uint32_t checked_number(std::string_view text, std::string_view what, std::int64_t least,
                             std::int64_t most, const Input& input) {
  const std::int64_t number = parse_integer(text).value_or(-1);
  if (number >= least && number <= most) return static_cast<std::uint32_t>(number);
  const bool fractional = number < 0 && parse_number<double>(text) > 0 && what == "a count";
  fail<DataError>("{}: {} must be a whole number from {} to {}, not {}{}", input.place(), what,
                  least, most, excerpt(text),
                  fractional ? "; topics need counts, and not weights such as tf-idf" : "");
}

std::unique_ptr<BagOfWordsReader> open_bag_lines(Input& input, InputFormat format,
                                                 std::optional<std::size_t> words) {
  return std::make_unique<BagLines>(input, format == InputFormat::kLdaC, words);
}

}  // namespace firth
