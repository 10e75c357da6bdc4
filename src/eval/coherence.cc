#include "eval/coherence.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>

#include "base/progress.h"
#include "topics/topic_words.h"

namespace firth {
namespace {

constexpr double kEpsilon = 1e-12;

// The documents, or the windows, that hold a word: a set of numbers, as sorted ranges.
class Occurrences {
 public:
  // Ranges come in order.
  void add(std::uint64_t first, std::uint64_t last) {
    if (ranges_.empty() || ranges_.back().last < first) ranges_.push_back({first, first});
    size_ += last - ranges_.back().last;
    ranges_.back().last = last;
  }

  double size() const { return static_cast<double>(size_); }

  double shared_with(const Occurrences& other) const {
    std::uint64_t shared = 0;
    for (std::size_t i = 0, j = 0; i < ranges_.size() && j < other.ranges_.size();) {
      const Span a = ranges_[i];
      const Span b = other.ranges_[j];
      const std::uint64_t last = std::min(a.last, b.last);
      shared += last - std::min(last, std::max(a.first, b.first));
      i += a.last == last ? 1 : 0;
      j += b.last == last ? 1 : 0;
    }
    return static_cast<double>(shared);
  }

 private:
  struct Span {
    std::uint64_t first;
    std::uint64_t last;  // Past the end.
  };
  std::vector<Span> ranges_;
  std::uint64_t size_ = 0;
};

struct Places {
  Occurrences documents;
  Occurrences windows;
};

// Fills the places of the words that have them, and returns the number of windows. A document
// shorter than a window is one.
double locate(const Documents& reference, const std::vector<std::unique_ptr<Places>>& places) {
  std::uint64_t before = 0;
  ProgressCounter progress(Progress::Stage::kScoring, reference.size());
  for (std::size_t d = 0; d < reference.size(); ++d) {
    const std::span<const Id> words = reference[d];
    const std::size_t windows = std::max(words.size(), kCoherenceWindow) - kCoherenceWindow + 1;
    for (std::size_t at = 0; at < words.size(); ++at) {
      if (Places* const found = places[words[at]].get()) {
        found->documents.add(d, d + 1);
        found->windows.add(before + at - std::min(at, kCoherenceWindow - 1),
                           before + std::min(at + 1, windows));
      }
    }
    before += windows;
    progress.add();
    if (d % 256 == 0) Interruption::point();
  }
  return static_cast<double>(before);
}

// `floor` is the sum over all topics of the probability of a word that has no tokens.
double exclusivity(const TopicTables& tables, std::size_t topic, WordCount word, double floor) {
  const auto [topics, counts] = tables.word(word.word);
  double everywhere = floor;
  for (std::size_t i = 0; i < topics.size(); ++i)
    everywhere += counts[i] * tables.scales()[topics[i]];
  return (word.count + tables.beta()) * tables.scales()[topic] / everywhere;
}

}  // namespace

std::vector<Coherence> coherence(const TopicTables& tables, const Documents& reference) {
  const auto topics = top_words(tables, kCoherenceWords, 1);
  std::vector<std::unique_ptr<Places>> places(tables.file().size());
  for (const auto& words : topics) {
    for (const WordCount& each : words) places[each.word] = std::make_unique<Places>();
  }
  const double windows = locate(reference, places);
  const auto documents = static_cast<double>(reference.size());
  const Coherence never{.npmi = -1, .umass = std::log(kEpsilon)};

  const auto of_pair = [&](const Places& higher, const Places& lower) -> Coherence {
    if (higher.documents.size() == 0 || lower.documents.size() == 0) return never;
    const double joint = higher.windows.shared_with(lower.windows) / windows + kEpsilon;
    const double apart = higher.windows.size() / windows * lower.windows.size() / windows;
    const double together = higher.documents.shared_with(lower.documents) / documents + kEpsilon;
    return {.npmi = joint >= 1 ? 1 : std::log(joint / apart) / -std::log(joint),
            .umass = std::log(together / (higher.documents.size() / documents))};
  };
  const double floor = tables.beta() * std::reduce(tables.scales().begin(), tables.scales().end());
  std::vector<Coherence> scores;
  for (const auto& words : topics) {
    Coherence& score = scores.emplace_back(words.size() < 2 ? never : Coherence());
    score.words = words.size();
    const double pairs = static_cast<double>(words.size() * (words.size() - 1)) / 2;
    for (std::size_t i = 0; i < words.size(); ++i) {
      if (places[words[i].word]->documents.size() == 0) ++score.missing_words;
      score.exclusivity += exclusivity(tables, scores.size() - 1, words[i], floor) /
                           static_cast<double>(words.size());
      for (std::size_t j = 0; j < i; ++j) {
        const Coherence pair = of_pair(*places[words[j].word], *places[words[i].word]);
        score.npmi += pair.npmi / pairs;
        score.umass += pair.umass / pairs;
      }
    }
  }
  return scores;
}

}  // namespace firth
