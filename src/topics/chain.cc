#include "topics/chain.h"

#include <numeric>
#include <utility>

#include "base/fail.h"

namespace firth {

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

void Chain::start(std::uint64_t seed, const std::function<WordTopics(Id)>& earlier,
                  const SeedPrior& seeds) {
  const auto counts_of = seeds.added_to(earlier);
  std::vector<WordTopics> before(vocabulary_);
  std::vector<std::uint64_t> sums(vocabulary_);
  for (Id word = 0; word < vocabulary_; ++word) {
    before[word] = counts_of(word);
    sums[word] = before[word].tokens();
  }
  Random random(seed, Stream::kInitialTopics, comm_.rank());
  const auto draw = [&](std::size_t document, Id word) {
    if (sums[word] == 0) {
      const std::optional<Topic> favoured = seeds.draw_for_document(document, random);
      return favoured ? *favoured : static_cast<Topic>(random.below(topics_));
    }
    std::size_t i = 0;
    for (std::uint64_t point = random.below(sums[word]); point >= before[word].counts[i];)
      point -= before[word].counts[i++];
    return before[word].topics[i];
  };
  begin({[&](Id word) { return before[word]; }, draw, false});
}

void Chain::restore(const TopicTables& stored, const SeedPrior& seeds) {
  const std::size_t first = comm_.exclusive_scan(lengths().size());
  std::span<const Topic> rest;
  std::size_t current = -1;
  const auto read = [&](std::size_t document, Id) {
    if (std::exchange(current, document) != document) rest = stored.assignments(first + document);
    if (rest.empty()) stored.file().fail_damaged("it has too few assignments");
    return std::exchange(rest, rest.subspan(1)).front();
  };
  begin({seeds.added_to([&](Id word) { return stored.word(word); }), read, true});
}

}  // namespace firth
