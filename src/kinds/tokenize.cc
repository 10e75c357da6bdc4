#include "kinds/tokenize.h"

#include <utility>

#include "base/progress.h"
#include "kinds/list.h"

namespace firth {
namespace {

// The model's tokeniser and phrases, but every token is kept: `tokens` numbers them.
Lexicon open_lexicon(const ModelFile& model, KeyTable& tokens) {
  if (const ModelOptions& options = kind_of(model).info.defaults;
      options_as<const TextOptions>(options) == nullptr)
    fail<DataError>("{} is a model of {}, and does not read text", model.name(), model.kind());
  Lexicon lexicon = model.lexicon();
  lexicon.drops_encoded = false;
  lexicon.find = [&tokens](std::string_view token) {
    return token.empty() ? std::nullopt
                         : std::optional(tokens.add(token));  // Empty if it was too long.
  };
  return lexicon;
}

}  // namespace

std::vector<std::string> tokenize_text(const ModelFile& model, std::string_view text) {
  KeyTable tokens;
  std::vector<std::string> spelled;
  for (const Id id : encode_document(text, open_lexicon(model, tokens)))
    spelled.emplace_back(tokens[id]);
  return spelled;
}

Account write_tokens(const ModelFile& model, const std::vector<Path>& inputs, const Path& output,
                     const InferOptions& options, const Monitor& monitor) {
  if (!options.id_column.empty())
    fail<OptionError>(
        "tokens are written a line for each record, so there is no place for --id-column");
  KeyTable tokens;
  const Lexicon lexicon = open_lexicon(model, tokens);
  check_distinct(output, model.name());
  Output lines(output, Compression::kByName);
  const NewDocuments read = read_new_documents(model, lexicon, inputs, output, options, monitor);
  ProgressCounter progress(Progress::Stage::kWriting, read.view().size());
  for (std::size_t record = 0; record < read.view().size(); ++record) {
    progress.set(record);
    for (std::string_view space; const Id id : read.view()[record]) {
      lines.write(std::exchange(space, " "));
      lines.write(tokens[id]);
    }
    lines.write("\n");
  }
  lines.commit();
  return read.account;
}

}  // namespace firth
