#include "formats/bag_chunks.h"

#include <algorithm>

#include "base/parse.h"
#include "formats/chunk.h"
#include "formats/csv_reader.h"
#include "io/lines.h"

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

void drop_counts(std::vector<std::string>& lines) {
  const auto has_count = [](const std::string& line) {
    const auto words = split_spaces(line);
    return words.size() == 2 && is_whole(words[1]);
  };
  if (!std::ranges::all_of(lines, has_count)) return;
  for (std::string& line : lines) line = std::string(split_spaces(line)[0]);
}

std::string as_token(std::string_view word) {
  const CsvRow row(word, '\n');  // This removes a spreadsheet's quotes.
  std::string token;
  for (const std::string_view part : split_spaces(row[0]))
    token.append(token.empty() ? "" : "_") += part;
  return token;
}

}  // namespace

std::vector<std::string> read_word_list(const Path& path, const std::string& encoding) {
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
  if (!take_dictionary(words)) drop_counts(words);
  for (std::size_t id = 0; id < words.size(); ++id) {
    words[id] = as_token(words[id]);
    if (words[id].empty()) fail<DataError>("{}: word {} is empty", input.name(), id + 1);
  }
  return words;
}

BagChunks::BagChunks(Input& input, InputFormat format, const std::vector<std::string>& list,
                     InputWarnings& warnings)
    : list_(list), is_matrix_(format == InputFormat::kUci || format == InputFormat::kMatrixMarket) {
  const auto words = list.empty() ? std::nullopt : std::optional(list.size());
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
      if (!in_document_) return false;
    } else if (const auto entry = bags_->next_entry()) {
      if (list_.empty()) {
        word_ = std::to_string(entry->word + (is_matrix_ ? 1 : 0));
      } else {
        word_.assign(list_[entry->word], 0, kMaxTokenBytes + 1);
      }
      repeats_left_ = entry->count;
    } else {
      chunk.text += '\n';
      in_document_ = false;
    }
  }
  return true;
}

}  // namespace firth
