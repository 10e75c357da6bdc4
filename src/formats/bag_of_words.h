// Documents that were already counted: UCI, Matrix Market, LDA-C, or lines of word ids.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "firth/options.h"
#include "formats/input_warnings.h"
#include "io/input.h"

namespace firth {

inline bool holds_bags(std::optional<InputFormat> format) { return format >= InputFormat::kUci; }

// Every occurrence becomes a token, so a count's few digits must not stand for gigabytes.
inline constexpr std::int64_t kMaxBagCount = 1'000'000;

struct BagEntry {
  std::uint32_t word;  // From 0.
  std::uint32_t count;
};

class BagOfWordsReader {
 public:
  BagOfWordsReader() = default;
  BagOfWordsReader(const BagOfWordsReader&) = delete;
  BagOfWordsReader& operator=(const BagOfWordsReader&) = delete;
  virtual ~BagOfWordsReader() = default;

  // False after the last.
  virtual bool next_document() = 0;
  // None at the document's end.
  virtual std::optional<BagEntry> next_entry() = 0;
};

// A whole number from `least` to `most`, or an error that calls it `what`.
std::uint32_t checked_number(std::string_view text, std::string_view what, std::int64_t least,
                             std::int64_t most, const Input& input);

// `words` is the size of the vocabulary, if there is one. The input must outlive the result.
std::unique_ptr<BagOfWordsReader> open_bag_lines(Input& input, InputFormat format,
                                                 std::optional<std::size_t> words);
// The entries may be in any order, so they are all read at once.
std::unique_ptr<BagOfWordsReader> open_bag_matrix(Input& input, InputFormat format,
                                                  std::optional<std::size_t> words,
                                                  InputWarnings& warnings);

}  // namespace firth
