#include "topics/chain.h"

#include <algorithm>
#include <utility>

#include "base/fail.h"

namespace firth {

void for_each_document(const EncodedText& text,
                       const std::function<void(std::size_t, std::span<const Id>)>& visit) {
  std::size_t document = 0;
  std::vector<Id> unfinished;  // The start of a document that goes on in the next piece.
  text.for_each_piece([&](std::span<const Id> ids) {
    for (auto end = ids.begin(); (end = std::ranges::find(ids, kEndOfRecord)) != ids.end();
         ids = {end + 1, ids.end()}) {
      if (unfinished.empty()) {
        visit(document++, {ids.begin(), end});
        continue;
      }
      unfinished.insert(unfinished.end(), ids.begin(), end);
      visit(document++, std::exchange(unfinished, {}));
    }
    unfinished.insert(unfinished.end(), ids.begin(), ids.end());
  });
}

std::vector<std::uint64_t> document_lengths(const EncodedText& text) {
  std::vector<std::uint64_t> lengths;
  for_each_document(text, [&](std::size_t document, std::span<const Id> words) {
    if (document == kMaxKeys) fail<DataError>("a topic model takes at most {} documents", kMaxKeys);
    lengths.push_back(words.size());
  });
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
  const auto draw = [&](std::size_t document, Id word, Random& random) {
    if (sums[word] == 0) {
      const std::optional<Topic> favoured = seeds.draw_for_document(document, random);
      return favoured ? *favoured : static_cast<Topic>(random.below(topics_));
    }
    std::size_t i = 0;
    for (std::uint64_t point = random.below(sums[word]); point >= before[word].counts[i];)
      point -= before[word].counts[i++];
    return before[word].topics[i];
  };
  const auto assign = [&](std::size_t document, std::span<const Id> words,
                          std::span<Topic> topics) {
    Random random(seed, Stream::kInitialTopics, comm_.rank(), document);
    for (std::size_t i = 0; i < words.size(); ++i) topics[i] = draw(document, words[i], random);
  };
  begin({[&](Id word) { return before[word]; }, assign, false});
}

void Chain::start_with(const AssignTopics& assign, const SeedPrior& seeds) {
  begin({seeds.added_to({}), assign, false});
}

void Chain::restore(const TopicTables& stored, const SeedPrior& seeds) {
  const std::size_t first = comm_.exclusive_scan(lengths().size());
  const auto read = [&](std::size_t document, std::span<const Id>, std::span<Topic> topics) {
    const std::span<const Topic> assignments = stored.assignments(first + document);
    if (assignments.size() < topics.size())
      stored.file().fail_damaged("it has too few assignments");
    std::ranges::copy(assignments.first(topics.size()), topics.begin());
  };
  begin({seeds.added_to([&](Id word) { return stored.word(word); }), read, true});
}

}  // namespace firth
