// Seeded LDA (Lu et al., 2011): a seed word's beta is larger in its own topic. The difference is a
// whole number, and lies in the chain's counts as tokens that no document has. So every sampler
// draws from the seeded posterior unchanged, and at no cost. A saved model has the real counts.
#pragma once

#include <functional>
#include <map>
#include <optional>

#include "base/random.h"
#include "corpus/topic_guides.h"
#include "io/encoded_text.h"
#include "model/topic_tables.h"
#include "topics/priors.h"

namespace firth {

class SeedPrior {
 public:
  SeedPrior() = default;
  SeedPrior(std::span<const Seed> seeds, std::size_t topics);

  // Notes which of the rank's documents have seeds, for `draw_for_document`.
  void find_in(const EncodedText& text);
  // Where a token starts. The more seeds a document has, the likelier it is the topic of one of
  // them, which makes a seeded topic form around its seeds' documents before a free one does.
  std::optional<Topic> draw_for_document(std::size_t document, Random& random) const;

  // The rows with the pseudo-counts. `row_of` may be null, for rows of zeros.
  std::function<WordTopics(Id)> added_to(const std::function<WordTopics(Id)>& row_of) const;
  void add_to_sums(std::vector<std::uint64_t>& of_words, std::size_t vocabulary) const;
  void add_to(CountHistograms& counts) const;

  std::int32_t pseudo_count(Id word, Topic topic) const;
  std::int64_t total(std::size_t topic) const { return totals_.empty() ? 0 : totals_[topic]; }

 private:
  struct Hit {
    Id document;
    Topic topic;
  };

  std::map<Id, std::map<Topic, std::int32_t>> of_word_;
  std::vector<std::int64_t> totals_;
  std::vector<Hit> hits_;  // By document.
};

}  // namespace firth
