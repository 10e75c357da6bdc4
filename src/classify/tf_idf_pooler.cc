// Pools texts as Firth's own classifiers do: with the tokeniser and the bags of training.

#include "classify/pooler.h"
#include "corpus/chunk_encoder.h"
#include "formats/labels.h"
#include "io/lines.h"

namespace firth {
namespace {

class TfIdfPooler final : public Pooler {
 public:
  explicit TfIdfPooler(const ClassifierTables& tables)
      : tables_(tables),
        rows_(tables.rows_to_score()),
        encoder_(tables.model.tokenizer(), tables.model.tokenizer_version()),
        maker_(tables.space) {}

  void begin(std::span<const std::string_view> texts) override {
    lines_.clear();
    for (const std::string_view text : texts) {
      join_lines(std::span(lines_ += text).last(text.size()));
      lines_ += '\n';
    }
    erase_labels(lines_);
    encoder_.encode(lines_);
    tokens += encoder_.tokens();
    undecodable += encoder_.undecodable().size();
    features_.emplace(tables_.space, encoder_.keys(),
                      [this](std::string_view token) { return tables_.model.find(token); });
    texts_.clear();
    const std::vector<Id>& ids = encoder_.ids();
    for (auto start = ids.begin(); start != ids.end(); start += std::ssize(texts_.back()) + 1)
      texts_.emplace_back(start, std::find(start, ids.end(), kEndOfRecord));
  }

  bool pool(std::size_t text, float* sum) override {
    bag_.clear();
    if (!maker_.add_bag(texts_[text], features_.value(), bag_)) return false;
    add_rows(rows_, bag_.rows, bag_.weights, sum);
    return true;
  }

 private:
  const ClassifierTables& tables_;
  PlainRows rows_;
  std::string lines_;
  ChunkEncoder encoder_;
  std::optional<TokenFeatures> features_;
  std::vector<std::span<const Id>> texts_;
  BagMaker maker_;
  Bags bag_;
};

}  // namespace

std::unique_ptr<Pooler> make_tf_idf_pooler(const ClassifierTables& tables) {
  return std::make_unique<TfIdfPooler>(tables);
}

}  // namespace firth
