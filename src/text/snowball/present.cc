#include <fmt/ranges.h>
#include <libstemmer.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "base/fail.h"
#include "text/stemmer.h"
#include "text/word_breaker.h"

namespace firth {

std::string stemmer_language(const std::string& name) {
  std::vector<std::string_view> known;
  for (const char** each = sb_stemmer_list(); *each != nullptr; ++each) known.emplace_back(*each);
  if (std::ranges::count(known, fold(name)) == 0)
    fail<OptionError>("--stemmer must be one of {}, not {}", fmt::join(known, ", "), excerpt(name));
  return fold(name);
}

std::string stem_of(std::string_view word, const std::string& language) {
  // A stemmer holds its last result, so each thread needs its own.
  thread_local std::unique_ptr<sb_stemmer, decltype(&sb_stemmer_delete)> stemmer(nullptr,
                                                                                 sb_stemmer_delete);
  thread_local std::string current;
  if (!stemmer || current != language) {
    current = stemmer_language(language);
    stemmer.reset(sb_stemmer_new(current.c_str(), nullptr));
  }
  if (!is_ascii(word) && !is_utf8(word)) return std::string(word);
  const sb_symbol* const stem =
      stemmer ? sb_stemmer_stem(stemmer.get(), reinterpret_cast<const sb_symbol*>(word.data()),
                                static_cast<int>(word.size()))
              : nullptr;
  if (stem == nullptr) throw std::bad_alloc();
  return {stem, stem + sb_stemmer_length(stemmer.get())};
}

}  // namespace firth
