#include "topics/grid.h"

#include <algorithm>
#include <numeric>

#include "topics/chain.h"

namespace firth {
namespace {

std::vector<std::uint64_t> word_frequencies(const EncodedText& text, std::size_t vocabulary) {
  std::vector<std::uint64_t> frequencies(vocabulary);
  text.for_each_token([&](std::size_t, Id word) { ++frequencies[word]; });
  return frequencies;
}

}  // namespace

void Partition::assign(std::span<const Id> items, std::size_t first_part, std::size_t parts) {
  std::vector<Id> order(items.begin(), items.end());
  std::ranges::stable_sort(order, std::greater(), [&](Id item) { return tokens[item]; });
  std::vector<std::uint64_t> loads(parts);
  std::vector<Id> sizes(parts);
  for (const Id item : order) {
    const std::size_t lightest = std::ranges::min_element(loads) - loads.begin();
    loads[lightest] += tokens[item];
    ++sizes[lightest];
    part[item] = static_cast<std::uint16_t>(first_part + lightest);
  }
  std::vector<Id> next_row(parts);
  std::exclusive_scan(sizes.begin(), sizes.end(), next_row.begin(), Id{0});
  for (const Id item : items) row[item] = next_row[part[item] - first_part]++;
}

void Partition::assign_all(std::size_t parts) {
  std::vector<Id> items(tokens.size());
  std::iota(items.begin(), items.end(), 0);
  assign(items, 0, parts);
}

Grid::Grid(const EncodedText& text, std::size_t vocabulary, std::size_t shards,
           const Phases& phases)
    : text_(text),
      shards_(shards),
      documents_(document_lengths(text)),
      words_(word_frequencies(text, vocabulary)),
      words_of_phase_(phases.count),
      blocks_(phases.count * shards * shards) {
  documents_.assign_all(shards);
  for (Id word = 0; word < vocabulary; ++word) {
    if (phases.of_word.empty()) {
      words_of_phase_[0].push_back(word);
    } else if (words_.tokens[word] > 0) {
      words_of_phase_[phases.of_word[word]].push_back(word);
    }
  }
  for (std::size_t phase = 0; phase < phases.count; ++phase)
    words_.assign(words_of_phase_[phase], phase * shards, shards);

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
