#include "model/model_file.h"

#include <algorithm>

#include "base/fail.h"
#include "base/parse.h"
#include "io/lines.h"
#include "json/account_json.h"
#include "json/json.h"
#include "options/option_lists.h"
#include "text/word_breaker.h"

namespace firth {
namespace {

// Sections are shallow, and copying deeply nested JSON would overflow the stack.
constexpr int kMaxSectionDepth = 16;

}  // namespace

ModelDraft::ModelDraft(const Vocabulary& keys)
    : metadata{{"format", "firth"}, {"version", "1"}}, tensors(key_tensors(keys, "")) {}

void ModelDraft::set_kind(const KindInfo& kind) {
  metadata["kind"] = kind.name;
  key_type = kind.keys;
}

void ModelDraft::require_version(int version) {
  metadata["version"] = std::to_string(std::max(version, std::stoi(metadata["version"])));
}

void ModelDraft::set(const std::string& section, const Json& value) {
  metadata[section] = json_text(value);
}

std::uint64_t ModelDraft::bytes() const {
  std::uint64_t total = 0;
  for (const Tensor& tensor : tensors) total += tensor.bytes();
  return total;
}

void ModelDraft::write(Output& output) const {
  Metadata complete = metadata;
  complete["account"] = json_text(account);
  write_tensors(output, complete, tensors, threads);
}

ModelFile::ModelFile(const File& file, const std::function<KeyType(const ModelFile&)>& key_type)
    : TensorFile(file) {
  Metadata fields = metadata();
  if (fields["format"] != "firth") fail<DataError>("{} is not a Firth model", name());
  version_ = parse_number<int>(fields["version"]).value_or(0);
  if (version_ < 1 || version_ > kFormatVersion) {
    fail<DataError>("{} has format version {}, and this Firth reads up to {}; upgrade Firth",
                    name(), excerpt(fields["version"]), kFormatVersion);
  }
  kind_ = fields["kind"];
  if (key_type) key_type_ = key_type(*this);
  try {
    section("account").get_to(account_);
    std::optional<Tokenizer> tokenizer;
    std::optional<std::int64_t> version;
    options_from_json(
        section("options"),
        {tokenizer_option(tokenizer), tokenizer_version_option(version),
         option("stop-words", stop_words_, "", ""), option("stemmer", stemmer_, "", "")});
    tokenizer_version_ = version.value_or(1);  // The first release did not record it.
    tokenizer_ = tokenizer.value_or(Tokenizer::kWhitespace);
  } catch (const std::exception&) {
    fail_damaged("its metadata is malformed");
  }
  keys_ = StoredKeys(*this, "");
  words_ = keys_are_documents() ? StoredKeys(*this, kWordsPrefix) : keys_;
}

Json ModelFile::section(const std::string& name) const {
  const auto found = metadata().find(name);
  if (found == metadata().end()) return nullptr;
  const auto shallow = [](int depth, Json::parse_event_t, const Json&) {
    return depth < kMaxSectionDepth;
  };
  Json json = Json::parse(found->second, shallow, false);
  if (!json.is_object()) fail_damaged("its metadata is malformed");
  return json;
}

std::optional<Id> ModelFile::find_typed(std::string_view key) const {
  if (const auto exact = find(key)) return exact;
  if (key_type_ == KeyType::kIds) return find(composed(key));
  std::string word = normalized(key);
  if (has(kPhrasesTensor)) std::ranges::replace(word, ' ', '_');
  const auto found = find(stemmer_.empty() ? word : lexicon().stems->spelling(word));
  // Other tools' keys are mostly in ordinary lower case.
  if (found || tokenizer_ == Tokenizer::kWords) return found;
  return find(normalized_word(key, kTokenizerVersion));
}

std::string ModelFile::normalized(std::string_view word) const {
  return normalized_word(word, tokenizer_version_);
}

std::string_view ModelFile::phrase_text() const {
  return has(kPhrasesTensor) ? bytes_of(view<char>(kPhrasesTensor).all()) : "";
}

std::string_view ModelFile::unstemmed_text() const {
  return has(kUnstemmedTensor) ? bytes_of(view<char>(kUnstemmedTensor).all()) : "";
}

Lexicon ModelFile::lexicon() const {
  std::call_once(phrases_read_, [this] {
    phrases_ = phrases_from_text(phrase_text());
    if (stemmer_.empty()) return;
    // The stems are made again, and not stored, so that they agree with this release of Snowball.
    KeyTable unstemmed;
    for (const std::string_view word : split_spaces(unstemmed_text())) unstemmed.add(word);
    stems_.emplace(stemmer_, std::move(unstemmed));
    for (Id id = 0; id < words_.size(); ++id) stems_->add(words_[id]);
    for (const std::string_view word : phrase_parts(phrases_)) stems_->add(word);
  });
  return {.tokenizer = tokenizer_,
          .phrases = phrases_,
          .find = [this](std::string_view word) { return words_.find(word); },
          .tokenizer_version = tokenizer_version_,
          .stop_words = stop_words_,
          .ignores_labels = has_labels(),
          .stems = stems_ ? &*stems_ : nullptr,
          .drops_encoded = account_.dropped.contains("encoded")};
}

std::shared_ptr<const ModelFile> save_model(const ModelDraft& draft, const Path& path,
                                            const Path& scratch, const std::string& name) {
  const bool direct = !path.empty() && is_replaceable(path);
  Output output = direct ? Output(path) : Output(File::scratch(scratch));
  draft.write(output);
  output.commit();
  const File written =
      output.file().named(path.empty() && !name.empty() ? name : output.file().name());
  auto model =
      std::make_shared<const ModelFile>(written, [&](const ModelFile&) { return draft.key_type; });
  if (!direct && !path.empty()) copy_model(*model, path);
  return model;
}

std::shared_ptr<const ModelFile> private_copy(const ModelFile& model) {
  Output output(File::scratch(default_scratch({})));
  output.write(model.bytes());
  output.commit();
  return std::make_shared<const ModelFile>(output.file(),
                                           [&](const ModelFile&) { return model.key_type(); });
}

void copy_model(const ModelFile& model, const Path& path) {
  Output output(path);
  output.write(model.bytes());
  output.commit();
}

}  // namespace firth
