#include "formats/bag_chunks.h"

#include <algorithm>
#include <array>

#include "base/parse.h"
#include "formats/chunk.h"
#include "formats/csv_reader.h"
#include "io/lines.h"
#include "text/word_breaker.h"

namespace firth {
namespace {

bool is_whole(std::string_view text) { return parse_number<std::uint64_t>(text).has_value(); }

// Gensim's Dictionary.save_as_text: the number of documents, and then "id word frequency" lines.
bool take_dictionary(std::vector<std::string>& lines) {
  if (lines.size() < 2 || !is_whole(lines[0])) return false;
  std::vector<std::string> words(lines.size() - 1);
  for (const std::string& line : std::span(lines).subspan(1)) {
    const std::size_t first = line.find('\t');
    const std::size_t last = line.rfind('\t');
    const auto id = parse_number<std::size_t>(line.substr(0, first));
    if (first == last || !id || *id >= words.size() || !words[*id].empty()) return false;
    words[*id] = line.substr(first + 1, last - first - 1);
  }
  lines = std::move(words);
  return true;
}

bool is_header_word(std::string_view text) {
  constexpr std::array kNames = {"word",  "words",  "term",  "terms",
                                 "token", "tokens", "vocab", "vocabulary"};
  return std::ranges::count(kNames, fold(text)) > 0;
}

// The word and the number of a line that has just those two, in that column's order.
std::optional<std::pair<std::string, std::uint64_t>> numbered_word(std::string_view line,
                                                                   std::size_t number_column) {
  for (const char separator : {'\t', ' ', ',', ';'}) {
    const CsvRow row(line, separator);
    const auto number = parse_number<std::uint64_t>(row[number_column]);
    if (row.filled() == 2 && number && !row[1 - number_column].empty())
      return std::pair(std::string(row[1 - number_column]), *number);
  }
  return std::nullopt;
}

// Lines of a word and a number, perhaps under a header. The numbers are ids if they are 0, 1, 2 and
// so on in some order, and otherwise counts.
bool take_numbered_words(std::vector<std::string>& lines, std::size_t number_column,
                         const std::string& name) {
  std::vector<std::string> words;
  std::vector<std::uint64_t> numbers;
  for (const std::string& line : lines) {
    const auto entry = numbered_word(line, number_column);
    if (!entry && (&line != lines.data() || CsvRow(line, separator_of(line)).filled() != 2))
      return false;
    if (!entry) continue;
    words.push_back(entry->first);
    numbers.push_back(entry->second);
  }
  if (words.size() < std::min<std::size_t>(2, lines.size())) return false;
  std::vector<std::uint64_t> sorted = numbers;
  std::ranges::sort(sorted);
  const bool consecutive = std::ranges::adjacent_find(sorted) == sorted.end() &&
                           sorted.back() - sorted[0] + 1 == sorted.size();
  const bool are_ids = consecutive && (sorted[0] == 0 || (sorted[0] == 1 && number_column == 0));
  if (!are_ids && number_column == 0) return false;
  if (!are_ids && consecutive && sorted[0] == 1 && !std::ranges::is_sorted(numbers) &&
      !std::ranges::is_sorted(numbers, std::greater())) {
    fail<DataError>(
        "{}: its numbers could be counts, or the words' numbers from 1; list just the "
        "words, in the order of their numbers",
        name);
  }
  lines.resize(words.size());
  for (std::size_t i = 0; i < words.size(); ++i)
    lines[are_ids ? numbers[i] - sorted[0] : i] = std::move(words[i]);
  return true;
}

std::string as_token(std::string_view word) {
  const CsvRow row(word, '\n');  // This removes a spreadsheet's quotes.
  std::string token;
  for (const std::string_view part : split_spaces(row[0]))
    token.append(token.empty() ? "" : "_") += part;
  return token;
}

}  // namespace

BagVocabulary read_word_list(const Path& path, const std::string& encoding) {
  Input input(path);
  input.begin_text(encoding);
  Lines lines(input);
  std::vector<std::string> words;
  std::uint64_t blank = 0;
  while (const auto line = lines.next()) {
    if (std::ranges::all_of(*line, is_space)) {
      blank = blank > 0 ? blank : input.line;
    } else if (blank > 0) {
      fail<DataError>("{}, line {} is empty, so the ids below it are unclear; remove or fill it",
                      input.name(), blank);
    } else {
      words.emplace_back(*line);
    }
  }
  if (words.empty()) fail<DataError>("{} is empty: expected a word on each line", input.name());
  const bool has_numbers = take_dictionary(words) || take_numbered_words(words, 1, input.name()) ||
                           take_numbered_words(words, 0, input.name());
  const bool may_have_header = !has_numbers && is_header_word(words[0]);
  for (std::size_t id = 0; id < words.size(); ++id) {
    words[id] = as_token(words[id]);
    if (words[id].empty()) fail<DataError>("{}: word {} is empty", input.name(), id + 1);
  }
  return {std::move(words), may_have_header};
}

BagChunks::BagChunks(Input& input, InputFormat format, const BagVocabulary& list,
                     InputWarnings& warnings)
    : list_(list.words),
      doubts_header_(list.may_have_header && format != InputFormat::kUci &&
                     format != InputFormat::kMatrixMarket),
      is_matrix_(format == InputFormat::kUci || format == InputFormat::kMatrixMarket) {
  const auto words = list_.empty() ? std::nullopt : std::optional(list_.size());
  bags_ = is_matrix_ ? open_bag_matrix(input, format, words, warnings)
                     : open_bag_lines(input, format, words);
}

bool BagChunks::fill(Chunk& chunk) {
  while (chunk.text.size() < Chunk::kBytes) {
    if (repeats_left_ > 0) {
      (chunk.text += word_) += ' ';
      --repeats_left_;
    } else if (!in_document_) {
      in_document_ = bags_->next_document();
      if (!in_document_ && doubts_header_) {
        fail<DataError>(
            "--vocab begins with {}, and no document has its last word; if that line is a "
            "header remove it, and if it is a word put it in quotes",
            excerpt(list_[0]));
      }
      if (!in_document_) return false;
    } else if (const auto entry = bags_->next_entry()) {
      if (list_.empty()) {
        word_ = std::to_string(entry->word + (is_matrix_ ? 1 : 0));
      } else {
        word_.assign(list_[entry->word], 0, kMaxTokenBytes + 1);
      }
      repeats_left_ = entry->count;
      doubts_header_ = doubts_header_ && entry->word + 1 < list_.size();
    } else {
      chunk.text += '\n';
      in_document_ = false;
    }
  }
  return true;
}

}  // namespace firth
