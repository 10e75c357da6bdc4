// The tensors of a topic model, and the distributions that follow from them.
#pragma once

#include <numeric>
#include <span>
#include <string>
#include <vector>

#include "corpus/documents.h"
#include "model/model_file.h"

namespace firth {

inline bool has_topics(const ModelFile& file) { return file.has("alpha"); }

// If the input gave the documents ids: the distinct ones, and which of them each document has.
inline const std::string kIdsPrefix = "ids.";
inline const std::string kDocumentIdsTensor = "documents.ids";

// With --hold-out, as `Corpus::held_out`.
inline const std::string kHeldOutTensor = "documents.held_out";
// With --covariates, as in `Design`.
inline const std::string kDesignRowsTensor = "covariates.rows";
inline const std::string kDesignValuesTensor = "covariates.values";
inline const std::string kProfilesTensor = "documents.profiles";
inline const std::string kCoefficientsTensor = "covariates.coefficients";

inline bool has_document_ids(const ModelFile& file) { return file.has(kDocumentIdsTensor); }

// The topics that a word is in, in no order, and its tokens in each.
struct WordTopics {
  std::span<const std::uint16_t> topics;
  std::span<const std::uint32_t> counts;

  std::uint64_t tokens() const {
    return std::reduce(counts.begin(), counts.end(), std::uint64_t{0});
  }
};

struct WordCount {
  Id word;
  std::uint32_t count;
};

// Valid while the file is. Threads may share it.
class TopicTables {
 public:
  explicit TopicTables(const ModelFile& file);  // Throws if it is another kind of model.

  const ModelFile& file() const { return file_; }
  std::size_t topics() const { return alpha_.size(); }
  std::span<const double> alpha() const { return alpha_; }
  double beta() const { return beta_; }
  std::span<const std::uint64_t> totals() const { return totals_; }
  // 1 / (n_k + V * beta), so that a word's probability in topic k is (n_wk + beta) * scales()[k].
  std::span<const double> scales() const { return scales_; }

  WordTopics word(Id id) const;
  // For each topic, the words that it has tokens of, by id.
  std::vector<std::vector<WordCount>> words_by_topic() const;
  std::vector<double> word_probabilities(std::size_t topic,
                                         std::span<const WordCount> its_words) const;

  // The training documents' kept tokens, and the topic of each.
  std::size_t document_count() const { return document_offsets_.size() - 1; }
  std::string document_id(std::size_t document) const;
  Documents documents() const;
  std::span<const std::uint16_t> assignments() const;
  std::span<const std::uint16_t> assignments(std::size_t document) const;
  // (n_dk + alpha_k), scaled to sum to one. With covariates, alpha is the document's own.
  std::vector<double> proportions(std::size_t document) const;

  bool has_covariates() const { return coefficients_.size() > 0; }
  std::span<const float> coefficients() const {
    return has_covariates() ? coefficients_.all() : std::span<const float>();
  }

 private:
  std::vector<double> prior_of(std::size_t document) const;
  std::span<const std::uint16_t> checked(std::span<const std::uint16_t> topic_numbers) const;

  const ModelFile& file_;
  std::span<const double> alpha_;
  double beta_ = 0;
  std::span<const std::uint64_t> totals_;
  std::vector<double> scales_;
  TensorView<std::uint64_t> word_offsets_;
  TensorView<std::uint16_t> word_topics_;
  TensorView<std::uint32_t> word_counts_;
  TensorView<std::uint64_t> document_offsets_;
  TensorView<std::uint16_t> document_topics_;
  StoredKeys ids_;
  TensorView<Id> document_ids_;
  TensorView<Id> design_rows_;
  TensorView<float> design_values_;
  TensorView<Id> profiles_;
  TensorView<float> coefficients_;
};

// The topics that a document has tokens of, in time that does not grow with the others.
class ShareCounter {
 public:
  struct Share {
    std::size_t topic;
    double share;  // Of the document's tokens.
  };

  explicit ShareCounter(const TopicTables& tables) : tables_(tables), counts_(tables.topics()) {}

  std::span<const Share> shares(std::size_t document);  // Valid until the next call.

 private:
  const TopicTables& tables_;
  std::vector<double> counts_;
  std::vector<Share> shares_;
};

}  // namespace firth
