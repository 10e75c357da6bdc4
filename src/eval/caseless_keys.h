// Matching a test's words to keys that have kept their letter case, as gensim's evaluation does:
// all spellings of a word stand for the first, which is the most frequent.
#pragma once

#include "model/model_file.h"
#include "text/word_breaker.h"

namespace firth {

class CaselessKeys {
 public:
  // Only the first `among` keys count. Ids, and words that the tokeniser has already put in lower
  // case, stand for themselves. The model must outlive this.
  CaselessKeys(const ModelFile& model, std::size_t among) : model_(model) {
    if (model.key_type() != KeyType::kWords || model.tokenizer() == Tokenizer::kWords) return;
    for (Id id = 0; id < std::min(among, model.size()); ++id) {
      if (folded_.add(fold(model.key(id))) == firsts_.size()) firsts_.push_back(id);
    }
  }

  bool matters() const { return !firsts_.empty(); }

  // The word itself, if no key is a spelling of it.
  std::string_view first_spelling(std::string_view word) const {
    const auto found = matters() ? folded_.find(fold(word)) : std::nullopt;
    return found ? model_.key(firsts_[*found]) : word;
  }

 private:
  const ModelFile& model_;
  KeyTable folded_;
  std::vector<Id> firsts_;
};

}  // namespace firth
