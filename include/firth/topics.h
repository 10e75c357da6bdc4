// Using a topic model. Topics are numbered from 0, the same in every result and export, and
// documents from 0 in the input's order.
#pragma once

#include <string>
#include <vector>

#include "firth/model.h"

namespace firth {

struct TopicWord {
  std::string key;
  double probability;  // Within the topic.
};

struct TopicSummary {
  double share;  // Of all tokens.
  std::vector<TopicWord> frequent;
  std::vector<TopicWord> distinctive;  // Frequent here and rare elsewhere.
};

struct Proportions {
  std::vector<double> of_topic;  // They sum to one.
  bool empty;  // The document has no word of the model's, so they are the prior's.
};

// The topic of another model that is most like one of this model's.
struct TopicMatch {
  std::size_t topic;
  double overlap;  // The sum over the words of their lesser share of the two topics: from 0 to 1.
  bool mutual;     // That topic's own best match is this one.
};

class TopicModel : public Model {
 public:
  explicit TopicModel(const Path& path) : TopicModel(Model(path)) {}
  explicit TopicModel(Model model);  // Throws if it has no topics.

  std::size_t topics() const { return alpha().size(); }
  std::span<const double> alpha() const;
  double beta() const;
  std::vector<TopicSummary> summarize(std::size_t top = 10) const;

  // One for each topic, which is empty if it has no name.
  std::vector<std::string> names() const;
  // A copy whose first topics have these names, in every result and once it is saved.
  TopicModel named(const std::vector<std::string>& names) const;
  // One for each topic. Between runs with different seeds, it tells which topics are stable.
  std::vector<TopicMatch> match(const TopicModel& other) const;

  // The documents that it was trained on.
  std::size_t documents() const;
  Proportions document(std::size_t index) const;
  std::string document_id(std::size_t index) const;

  // The result depends on nothing but the model and the text.
  Proportions infer(std::string_view text) const;
  // Perplexity and coherence on held-out texts. Without any, coherence on the training documents.
  TopicScores score(const std::vector<Path>& texts = {}, const InferOptions& options = {},
                    const Monitor& monitor = {}) const;
};

}  // namespace firth
