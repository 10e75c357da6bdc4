#include "kinds/text_options.h"

#include <algorithm>

#include "base/fail.h"
#include "formats/bag_of_words.h"
#include "formats/input_part.h"
#include "json/json.h"
#include "kinds/kind.h"
#include "text/stemmer.h"

namespace firth {

void resolve_input_format(std::span<const Path> inputs, InputOptions& options, bool takes_bags) {
  for (const Path& input : inputs) {
    if (!options.input_format && holds_bags(format_by_name(input)))
      options.input_format = format_by_name(input);
  }
  if (holds_bags(options.input_format) && !takes_bags)
    fail<OptionError>(
        "counted documents have lost their words' order, and are only for topics; see "
        "--input-format");
  const auto format = options.input_format.value_or(InputFormat::kCsv);
  const bool of_tables = format >= InputFormat::kCsv && format <= InputFormat::kJsonl;
  if (!of_tables && (!options.text_column.empty() || !options.id_column.empty()))
    fail<OptionError>(
        "--text-column and --id-column are only for --input-format csv, tsv or jsonl");
}

void check_word_numbers(const InputOptions& options, const ModelFile& model) {
  if (!holds_bags(options.input_format) || !options.vocab.empty()) return;
  InputOptions before;
  options_from_json(model.section("options"), input_options(before));
  if (!holds_bags(before.input_format) || !before.vocab.empty())
    fail<OptionError>("the model has words, and the counts only numbers; name those with --vocab");
}

void resolve_text_defaults(TextOptions& options, const ModelFile* init) {
  if (init != nullptr) check_word_numbers(options, *init);
  if (!options.stemmer.empty()) options.stemmer = stemmer_language(options.stemmer);
  // An imported model does not know its tokeniser, so the user's choice stands.
  if (init != nullptr && init->section("options").contains("tokenizer")) {
    inherit_option(advice("--tokenizer"), options.tokenizer, init->tokenizer(), *init);
    if (!options.stemmer.empty() && options.stemmer != init->stemmer())
      fail<OptionError>("--stemmer differs from that of {}; leave --stemmer out", init->name());
    options.stemmer = init->stemmer();
  }
  const bool counted = holds_bags(options.input_format);
  options.phrases = options.phrases || options.phrase_threshold;
  if (counted && options.phrases)
    fail<OptionError>("--phrases needs text; counted documents have lost their words' order");
  options.phrases =
      options.phrases || (init != nullptr && !counted && !init->phrase_text().empty());
  options.tokenizer =
      options.tokenizer.value_or(counted ? Tokenizer::kWhitespace : Tokenizer::kWords);
  options.min_count = options.min_count.value_or(options.vocab.empty() && !counted ? 5 : 0);
}

}  // namespace firth
