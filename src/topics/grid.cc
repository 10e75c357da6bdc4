#include "topics/grid.h"

#include <algorithm>
#include <numeric>

#include "base/fail.h"

namespace firth {
namespace {

std::vector<std::uint64_t> document_lengths(const EncodedText& text) {
  std::vector<std::uint64_t> lengths;
  const std::size_t records = text.for_each_token([&](std::size_t document, Id) {
    if (lengths.size() <= document) lengths.resize(document + 1);
    ++lengths[document];
  });
  if (records > kMaxKeys) fail<DataError>("a topic model takes at most {} documents", kMaxKeys);
  lengths.resize(records);
  return lengths;
}

std::vector<std::uint64_t> word_frequencies(const EncodedText& text, std::size_t vocabulary) {
  std::vector<std::uint64_t> frequencies(vocabulary);
  text.for_each_token([&](std::size_t, Id word) { ++frequencies[word]; });
  return frequencies;
}

}  // namespace

Deal::Deal(std::vector<std::uint64_t> item_tokens, std::size_t parts)
    : tokens(std::move(item_tokens)), part(tokens.size()), row(tokens.size()) {
  std::vector<Id> order(tokens.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](Id item) { return tokens[item]; });
  std::vector<std::uint64_t> loads(parts);
  std::vector<Id> next_row(parts);
  for (const Id item : order) {
    const auto lightest = std::ranges::min_element(loads);
    *lightest += tokens[item];
    part[item] = static_cast<std::uint16_t>(lightest - loads.begin());
    ++next_row[part[item]];
  }
  const std::vector<Id> sizes = next_row;
  std::exclusive_scan(sizes.begin(), sizes.end(), next_row.begin(), Id{0});
  for (std::size_t item = 0; item < row.size(); ++item) row[item] = next_row[part[item]]++;
}

Grid::Grid(const EncodedText& text, std::size_t vocabulary, std::size_t shards)
    : text_(text),
      shards_(shards),
      documents_(document_lengths(text), shards),
      words_(word_frequencies(text, vocabulary), shards),
      blocks_(shards * shards) {
  std::vector<std::size_t> sizes(blocks_.size());
  text.for_each_token([&](std::size_t document, Id word) { ++sizes[block_of(document, word)]; });
  for (std::size_t i = 0; i < blocks_.size(); ++i) {
    blocks_[i].words.reserve(sizes[i]);
    blocks_[i].topics.resize(sizes[i]);
  }
  text.for_each_token([&](std::size_t document, Id word) {
    Block& block = blocks_[block_of(document, word)];
    if (block.documents.empty() || block.documents.back() != documents_.row[document]) {
      block.documents.push_back(documents_.row[document]);
      block.lengths.push_back(0);
    }
    ++block.lengths.back();
    block.words.push_back(words_.row[word]);
  });
}

}  // namespace firth
