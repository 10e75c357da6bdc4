#include "vocab/cleaning.h"

#include <array>
#include <utility>

#include "text/token_shape.h"

namespace firth {

const char* CleaningRules::reason(std::string_view word) const {
  if (encoded && is_marked(word)) return "encoded";
  if (numbers && is_numeral(word)) return "numbers";
  return single_letters && is_single_letter(word) ? "single_letters" : nullptr;
}

CleaningRules choose_cleaning(const TextOptions& options, const Vocabulary& words,
                              const Communicator& comm) {
  if (!cleans(options)) return {};
  std::array<std::uint64_t, 3> tokens{};
  auto& [encoded, plain, like_ids] = tokens;
  for (Id id = 0; id < words.size(); ++id) {
    const std::string_view word = words.keys[id];
    (is_marked(word) ? encoded : plain) += words.counts[id];
    if (!is_marked(word) && (has_digit(word) || is_single_letter(word)))
      like_ids += words.counts[id];
  }
  comm.all_reduce(tokens);
  // Even financial prose has a digit in under a third of its tokens. Mail with attachments can be
  // mostly encoded, but only a list of addresses or hashes is nearly all so.
  const bool forced = options.clean == Cleaning::kYes;
  const bool is_prose = forced || 2 * like_ids < plain;
  // The user's own rule for the length or the pattern replaces these.
  return {.encoded = forced || (is_prose && encoded < 20 * plain),
          .numbers = is_prose && options.token_pattern.empty(),
          .single_letters = is_prose && options.token_pattern.empty() && !options.min_length};
}

std::vector<Id> remove_marks(Vocabulary& words) {
  std::vector<Id> new_ids(words.size());
  for (Id id = 0; id < new_ids.size(); ++id) {
    const std::string word(unmarked(words.keys[id]));  // Adding it may move the keys.
    new_ids[id] = words.add(word, std::exchange(words.counts[id], 0));
  }
  return new_ids;
}

}  // namespace firth
