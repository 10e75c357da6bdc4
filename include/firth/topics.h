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

class TopicModel : public Model {
 public:
  explicit TopicModel(const Path& path) : TopicModel(Model(path)) {}
  explicit TopicModel(Model model);  // Throws if it has no topics.

  std::size_t topics() const { return alpha().size(); }
  std::span<const double> alpha() const;
  double beta() const;
  std::vector<TopicSummary> summarize(std::size_t top = 10) const;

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
