// Using a trained model. A model is a read-only file mapped into memory: it opens at once whatever
// its size, copies share the mapping, and threads may share a model. Views into a model are valid
// while it or a copy of it lives.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "firth/account.h"
#include "firth/monitor.h"
#include "firth/options.h"
#include "firth/scores.h"

namespace firth {

class ModelFile;

// What all kinds of model have. Keys are numbered from 0, most frequent first; documents are
// in the input's order.
class Model {
 public:
  explicit Model(const Path& path);  // It also opens fastText's classifiers.

  const std::string& kind() const;
  const Account& account() const;

  std::size_t size() const;
  std::string_view key(std::size_t id) const;
  std::uint64_t count(std::size_t id) const;  // 0 in an imported model.
  // Exactly this key or, if there is none and the keys are words, its case-folded form.
  std::optional<std::size_t> find(std::string_view key) const;

  // Each part of the file is checked when it is first used. This checks all of it now.
  void verify() const;

  void save(const Path& path) const;
  // `format` is as in `firth export`.
  void export_to(const Path& path, std::string_view format, const ExportOptions& options = {},
                 const Monitor& monitor = {}) const;
  // Writes a CSV row for each document of the inputs: its id, whether it is empty, and its vector
  // or its topics' proportions. Throws for a kind of model that cannot read text.
  Account infer_to(const std::vector<Path>& inputs, const Path& output,
                   const InferOptions& options = {}, const Monitor& monitor = {}) const;
  // Writes a table of user, rank, item and score: for each user of the events or, without any, for
  // each that the model knows. Throws for a kind of model that cannot recommend.
  Account recommend_to(const std::vector<Path>& inputs, const Path& output,
                       const RecommendOptions& options = {}, const Monitor& monitor = {}) const;
  // Writes a classifier's labels for each text as a table: id, rank, label and probability. With
  // `keep`, it writes the records that pass instead. For a graph, the inputs are pairs of nodes,
  // and the table has source, target and the probability of a link. With `labels` and no inputs,
  // any model of vectors writes the first table for its unlabelled keys.
  Account predict_to(const std::vector<Path>& inputs, const Path& output,
                     const PredictOptions& options = {}, const Monitor& monitor = {}) const;
  // The text's tokens as the model spells them, with its phrases joined, whether it knows them or
  // not.
  std::vector<std::string> tokenize(std::string_view text) const;
  // Writes a line of such tokens for each record of the inputs.
  Account tokenize_to(const std::vector<Path>& inputs, const Path& output,
                      const InferOptions& options = {}, const Monitor& monitor = {}) const;
  // Writes one HTML page that works offline. With the inputs that it was trained on, a model of
  // topics or of documents shows their texts.
  void report(const Path& path, const std::vector<Path>& inputs = {},
              const ReportOptions& options = {}, const Monitor& monitor = {}) const;

 private:
  friend struct Internals;
  explicit Model(std::shared_ptr<const ModelFile> file) : file_(std::move(file)) {}

  std::shared_ptr<const ModelFile> file_;
};

// Asks for the keys nearest to the sum of the unit vectors of `plus` and `vector`, less those of
// `minus`.
struct Query {
  std::vector<std::string> plus;
  std::vector<std::string> minus;
  std::vector<float> vector;  // Or empty.
};

struct Neighbour {
  std::string key;
  float score;  // The cosine; or, of a recommendation, its log-probability plus a constant.
};

class VectorModel : public Model {
 public:
  explicit VectorModel(const Path& path) : VectorModel(Model(path)) {}
  explicit VectorModel(Model model);  // Throws if it has no vectors.

  std::size_t dim() const;
  std::span<const float> vectors() const;  // `size()` rows of `dim()` numbers.
  std::span<const float> operator[](std::string_view key) const;
  bool has_subwords() const;
  // The same as a copy; with subwords, also for any word that is no key. That is zeros if the word
  // has no n-gram that the model knows.
  std::vector<float> vector(std::string_view word) const;
  // A text's vector, from a model of words or of documents; zeros if it has no word to go by. Only
  // documents use the seed, and for many texts `DocModel::infer` is faster.
  std::vector<float> infer(std::string_view text, std::int64_t seed = 1) const;
  // False if no example touched the key, so that its vector is random.
  bool is_trained(std::size_t id) const;
  // The name that `name_column` gave the key, or empty.
  std::string_view name(std::size_t id) const;

  // With subwords, a query may name any word.
  // Best first, without the query's own keys or untrained ones; and exact, unless the options say
  // `approximate`. A batch of queries is far faster than the same queries one by one.
  std::vector<Neighbour> similar(std::string_view key, std::size_t top = 10) const;
  std::vector<std::vector<Neighbour>> similar(std::span<const Query> queries,
                                              const SearchOptions& options = {},
                                              const Monitor& monitor = {}) const;

  // The one list for the options' `user`, `basket` or both, best first.
  std::vector<Neighbour> recommend(const RecommendOptions& options,
                                   const Monitor& monitor = {}) const;
  // How well the lists for the model's users foretell their later events, beside popularity and
  // item-to-item counts. The names are those of `Account::held_out`.
  std::map<std::string, double> score_events(const std::vector<Path>& events,
                                             const RecommendOptions& options = {},
                                             const Monitor& monitor = {}) const;

  // Only the first `max_vocab` keys take part, as in word2vec's own evaluation.
  AnalogyScores score_analogies(const Path& questions, std::size_t max_vocab = 30'000,
                                std::optional<std::int64_t> threads = {},
                                const Monitor& monitor = {}) const;
  PairScore score_pairs(const Path& pairs, const Monitor& monitor = {}) const;
  LabelScore score_labels(const Path& labels, std::optional<std::int64_t> threads = {},
                          const Monitor& monitor = {}) const;
};

}  // namespace firth
