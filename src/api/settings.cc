#include "api/settings.h"

#include <algorithm>

#include "base/fail.h"
#include "base/json.h"
#include "base/option_lists.h"
#include "base/workers.h"
#include "corpus/input_part.h"

namespace firth {

std::size_t checked_threads(std::optional<std::int64_t> threads) {
  check({threads_option(threads)});
  return thread_count(threads);
}

void settle_text_options(TextOptions& options, const ModelFile* init) {
  // An imported model does not know its tokeniser, so the user's choice stands.
  if (init != nullptr && init->section("options").contains("tokenizer")) {
    if (options.tokenizer.value_or(init->tokenizer()) != init->tokenizer()) {
      fail<OptionError>("--tokenizer differs from that of {}; leave --tokenizer out", init->name());
    }
    options.tokenizer = init->tokenizer();
  }
  options.tokenizer = options.tokenizer.value_or(Tokenizer::kWords);
  options.min_count = options.min_count.value_or(options.vocab.empty() ? 5 : 0);
}

std::vector<Path> files_read(std::vector<Path> inputs, const TextOptions& options) {
  inputs = files_named(inputs);
  inputs.push_back(options.vocab);
  inputs.emplace_back(options.stop_words);
  if (std::ranges::count_if(inputs, is_standard_stream) > 1) {
    fail<OptionError>("standard input ('-') is named twice, and can be read only once");
  }
  return inputs;
}

Path default_scratch(const Path& output) {
  if (!output.empty() && is_replaceable(output)) return folder_of(output);
  std::error_code unusable;
  const Path folder = std::filesystem::temp_directory_path(unusable);
  return unusable ? "." : folder;
}

}  // namespace firth
