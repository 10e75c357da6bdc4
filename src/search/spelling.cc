#include "search/spelling.h"

#include "base/fail.h"
#include "model/key_names.h"

namespace firth {
namespace {

// Each code point's bytes as one number, which is all that comparing them needs.
void split_letters(std::string_view text, std::vector<std::uint32_t>& letters) {
  letters.clear();
  for (const char byte : text) {
    if ((byte & 0xC0) != 0x80 || letters.empty()) letters.push_back(0);
    letters.back() = letters.back() << 8 | static_cast<unsigned char>(byte);
  }
}

// Whether `edits` insertions, deletions, changes and swaps of neighbours can turn one into the
// other.
bool is_within(std::span<const std::uint32_t> a, std::span<const std::uint32_t> b,
               std::size_t edits) {
  const std::size_t same = std::ranges::mismatch(a, b).in1 - a.begin();
  a = a.subspan(same);
  b = b.subspan(same);
  if (a.empty() || b.empty()) return a.size() + b.size() <= edits;
  if (edits-- == 0) return false;
  const bool swapped = a.size() > 1 && b.size() > 1 && a[0] == b[1] && a[1] == b[0];
  return is_within(a.subspan(1), b.subspan(1), edits) || is_within(a.subspan(1), b, edits) ||
         is_within(a, b.subspan(1), edits) ||
         (swapped && is_within(a.subspan(2), b.subspan(2), edits));
}

// Keys are in order of frequency, so of equally near ones this is the commonest.
std::optional<Id> nearest_spelling(const ModelFile& model, std::string_view word) {
  std::vector<std::uint32_t> wanted;
  std::vector<std::uint32_t> letters;
  split_letters(word, wanted);
  std::size_t edits = std::min<std::size_t>(wanted.size() / 3, 2);
  std::optional<Id> best;
  for (Id id = 0; id < model.size() && edits > 0; ++id) {
    split_letters(model.key(id), letters);
    for (; edits > 0 && is_within(wanted, letters, edits); --edits) best = id;
  }
  return best;
}

std::optional<Id> phrase_with(const ModelFile& model, std::string_view word) {
  if (model.phrase_text().empty()) return std::nullopt;
  const std::string part = fmt::format("_{}_", word);
  for (Id id = 0; id < model.size(); ++id) {
    if (fmt::format("_{}_", model.key(id)).find(part) != std::string::npos) return id;
  }
  return std::nullopt;
}

}  // namespace

std::string advice_for_missing(const ModelFile& model, std::string_view typed) {
  if (model.keys_are_documents()) return "";
  if (model.key_type() == KeyType::kWords) {
    const std::string word =
        model.tokenizer() == Tokenizer::kWords ? model.normalized(typed) : std::string(typed);
    if (const auto id = phrase_with(model, word))
      return "; it was joined into phrases such as " + excerpt(model.key(*id));
    if (const auto id = nearest_spelling(model, word))
      return fmt::format("; did you mean {}?", excerpt(model.key(*id)));
  }
  for (std::size_t id = 0; has_key_names(model) && id < model.size(); ++id) {
    if (key_name(model, id) == typed && !typed.empty())
      return fmt::format("; that is the name of {}", excerpt(model.key(id)));
  }
  return model.account().dropped.contains("min_count")
             ? advice("; a rare one may have fallen to --min-count")
             : "";
}

}  // namespace firth
