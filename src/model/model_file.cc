#include "model/model_file.h"

#include "base/account_json.h"
#include "base/fail.h"
#include "base/json.h"
#include "base/option_lists.h"
#include "base/parse.h"
#include "text/word_breaker.h"

namespace firth {
namespace {

// Sections are shallow, and copying deeply nested JSON would overflow the stack.
constexpr int kMaxSectionDepth = 16;

}  // namespace

ModelDraft::ModelDraft(std::string kind, const Vocabulary& vocabulary)
    : metadata{{"format", "firth"},
               {"version", std::to_string(kFormatVersion)},
               {"kind", std::move(kind)}},
      tensors{tensor_of("counts", std::span(vocabulary.counts)),
              tensor_of("keys.offsets", vocabulary.keys.offsets()),
              tensor_of("keys.index", vocabulary.keys.index()),
              tensor_of("keys.bytes", std::span(vocabulary.keys.bytes()))} {}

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
  write_tensors(output, complete, tensors);
  output.commit();
}

ModelFile::ModelFile(const File& file) : TensorFile(file) {
  Metadata fields = metadata();
  if (fields["format"] != "firth") fail<DataError>("{} is not a Firth model", name());
  version_ = parse_number<int>(fields["version"]).value_or(0);
  if (version_ < 1 || version_ > kFormatVersion) {
    fail<DataError>("{} has format version {}, and this Firth reads up to {}; upgrade Firth",
                    name(), excerpt(fields["version"]), kFormatVersion);
  }
  kind_ = fields["kind"];
  try {
    section("account").get_to(account_);
    TextOptions text;
    options_from_json(section("options"), options_of(text));
    tokenizer_ = text.tokenizer.value_or(Tokenizer::kWhitespace);
  } catch (const std::exception&) {
    fail_damaged("its metadata is malformed");
  }
  counts_ = view<std::uint64_t>("counts");
  key_bytes_ = view<char>("keys.bytes");
  key_offsets_ = table<std::uint64_t>("keys.offsets", size() + 1);
  key_index_ = view<std::uint64_t>("keys.index");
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

std::string_view ModelFile::key(std::size_t id) const {
  const auto ends = key_offsets_.slice(id, 2);
  return bytes_of(key_bytes_.slice(ends[0], ends[1] - ends[0]));
}

std::optional<Id> ModelFile::find(std::string_view key) const {
  const std::size_t at = probe(
      key, hash(key), key_index_.size(), [this](std::size_t cell) { return key_index_[cell]; },
      [this](Id id) { return this->key(id); });
  if (at == key_index_.size() || key_index_[at] == 0) return std::nullopt;
  return static_cast<Id>(key_index_[at]) - 1;
}

std::optional<Id> ModelFile::find_typed(std::string_view key) const {
  const auto exact = find(key);
  return exact ? exact : find(fold(key));
}

Vocabulary ModelFile::vocabulary() const {
  Vocabulary result;
  for (std::size_t id = 0; id < size(); ++id) {
    if (result.add(key(id), count(id)) != id) fail_damaged("it repeats a key");
  }
  return result;
}

std::shared_ptr<const ModelFile> open_model(const Path& path) {
  return std::make_shared<const ModelFile>(File::open(path));
}

std::shared_ptr<const ModelFile> save_model(const ModelDraft& draft, const Path& path,
                                            const Path& scratch) {
  const bool direct = !path.empty() && is_replaceable(path);
  Output output = direct ? Output(path) : Output(File::scratch(scratch));
  draft.write(output);
  auto model = std::make_shared<const ModelFile>(output.file());
  if (!direct && !path.empty()) copy_model(*model, path);
  return model;
}

void copy_model(const ModelFile& model, const Path& path) {
  Output output(path);
  output.write(model.bytes());
  output.commit();
}

}  // namespace firth
