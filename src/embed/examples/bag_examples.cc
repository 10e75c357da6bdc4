#include "embed/examples/bag_examples.h"

#include <bit>

namespace firth {

// A word gets one bag however often the block has it, so it is pooled and scattered once.
void BagExamples::make_examples(ExampleBatch& batch, Random& random) const {
  batch.inputs.swap(batch.text);
  windows().make_examples(batch, centres(batch.task.block), random);

  struct WordBag {
    Id word = kEndOfRecord;
    Id bag = 0;
  };
  std::vector<WordBag> table(std::bit_ceil(2 * batch.inputs.size() + 1));
  std::vector<Id> distinct;
  for (Id& input : batch.inputs) {
    std::size_t at = input * 0x9E3779B97F4A7C15 >> 32;
    while (table[at &= table.size() - 1].word != input && table[at].word != kEndOfRecord) ++at;
    if (table[at].word == kEndOfRecord) {
      table[at] = {input, static_cast<Id>(distinct.size())};
      distinct.push_back(input);
      __builtin_prefetch(&words_->offsets[input]);
    }
    input = table[at].bag;
  }

  Bags& bags = batch.bags;
  bags.offsets.resize(1);
  for (const Id word : distinct) {
    bags.offsets.push_back(bags.offsets.back() + words_->offsets[word + 1] - words_->offsets[word]);
  }
  bags.rows.resize(bags.offsets.back());
  bags.weights.resize(bags.offsets.back());
  bags.gains.resize(bags.offsets.back());
  for (std::size_t bag = 0; bag < distinct.size(); ++bag) {
    if (bag + kRowsAhead < distinct.size()) {
      const std::size_t later = words_->offsets[distinct[bag + kRowsAhead]];
      prefetch_bytes(&words_->rows[later], 3 * kCacheLine);
      prefetch_bytes(&words_->weights[later], 3 * kCacheLine);
      prefetch_bytes(&words_->gains[later], 3 * kCacheLine);
    }
    const std::size_t first = words_->offsets[distinct[bag]];
    const std::size_t size = bags.offsets[bag + 1] - bags.offsets[bag];
    std::copy_n(&words_->rows[first], size, &bags.rows[bags.offsets[bag]]);
    std::copy_n(&words_->gains[first], size, &bags.gains[bags.offsets[bag]]);
    std::copy_n(&words_->weights[first], size, &bags.weights[bags.offsets[bag]]);
  }
}

}  // namespace firth
