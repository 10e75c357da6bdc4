// What every kind of model has: a kind, options, an account, and keys with counts.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "corpus/documents.h"
#include "firth/account.h"
#include "json/json_fwd.h"
#include "model/stored_keys.h"
#include "options/kind_info.h"

namespace firth {

inline constexpr int kFormatVersion = 2;  // The newest that this release reads.

// The keys of a model of documents are their ids, and its words lie under this prefix.
inline const std::string kWordsPrefix = "words.";
inline const std::string kLabelsPrefix = "labels.";  // Of a classifier.
inline const std::string kPhrasesTensor = "phrases";
inline const std::string kUnstemmedTensor = "unstemmed";

// A model that is yet to be written. What its tensors stream must outlive it.
struct ModelDraft {
  explicit ModelDraft(const Vocabulary& keys);

  void set_kind(const KindInfo& kind);
  // For content that a release which reads only older formats would misread.
  void require_version(int version);

  void set(const std::string& section, const Json& value);
  std::uint64_t bytes() const;
  void write(Output& output) const;  // The caller commits it.

  KeyType key_type = KeyType::kIds;
  Account account;
  Metadata metadata;
  std::vector<Tensor> tensors;
  std::size_t threads = 1;  // That may write it.
};

class ModelFile : public TensorFile {
 public:
  // `key_type` is asked how the file's kind spells its keys. Without it, they count as ids.
  explicit ModelFile(const File& file,
                     const std::function<KeyType(const ModelFile&)>& key_type = {});

  const std::string& kind() const { return kind_; }
  int version() const { return version_; }
  const Account& account() const { return account_; }
  Tokenizer tokenizer() const { return tokenizer_; }
  std::int64_t tokenizer_version() const { return tokenizer_version_; }
  KeyType key_type() const { return key_type_; }
  // A typed word as the `words` tokeniser of this model would spell it.
  std::string normalized(std::string_view word) const;
  std::string_view phrase_text() const;
  const std::string& stemmer() const { return stemmer_; }
  std::string_view unstemmed_text() const;
  Lexicon lexicon() const;  // Valid while this is.
  // A section of the metadata, or null.
  Json section(const std::string& name) const;

  const StoredKeys& keys() const { return keys_; }
  bool keys_are_documents() const { return has(kWordsPrefix + "keys.offsets"); }
  bool has_labels() const { return has(kLabelsPrefix + "keys.offsets"); }
  // What training predicts: the words of a model of documents, and otherwise the keys.
  const StoredKeys& words() const { return words_; }

  std::size_t size() const { return keys_.size(); }
  std::string_view key(std::size_t id) const { return keys_[id]; }
  std::uint64_t count(std::size_t id) const { return keys_.counts()[id]; }
  std::optional<Id> find(std::string_view key) const { return keys_.find(key); }
  // For a key as a person typed it: exactly that, or else as reading would spell it.
  std::optional<Id> find_typed(std::string_view key) const;

  // A tensor that must have `rows` rows.
  template <class T>
  TensorView<T> table(const std::string& name, std::size_t rows) const {
    TensorView<T> found = view<T>(name);
    if (found.rows() != rows || found.width() == 0) {
      fail_damaged("its tensor '" + name + "' has the wrong shape");
    }
    return found;
  }

 private:
  std::string kind_;
  KeyType key_type_ = KeyType::kIds;
  int version_ = 0;
  Account account_;
  Tokenizer tokenizer_ = Tokenizer::kWords;
  std::int64_t tokenizer_version_ = 1;
  std::string stop_words_;
  std::string stemmer_;
  StoredKeys keys_;
  StoredKeys words_;
  mutable std::once_flag phrases_read_;
  mutable Phrases phrases_;
  mutable std::optional<Stems> stems_;  // Read with the phrases.
};

// Writes the model to `path`, and opens what was written. If the path is empty or cannot be mapped,
// as a pipe cannot, the model that is opened lives in a scratch file. It then goes by `name`, if
// any.
std::shared_ptr<const ModelFile> save_model(const ModelDraft& draft, const Path& path,
                                            const Path& scratch, const std::string& name = "");

void copy_model(const ModelFile& model, const Path& path);

// A copy in a file that has no name, and that nothing can therefore overwrite.
std::shared_ptr<const ModelFile> private_copy(const ModelFile& model);

}  // namespace firth
