#include "vocab/word_filter.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/fail.h"
#include "formats/bag_of_words.h"
#include "vocab/stop_words.h"
#include "vocab/vocabulary_file.h"

namespace firth {
namespace {

// Stable, with the commonest first. Nearly all counts are small, and those need no comparisons.
void sort_by_count(std::vector<Id>& ids, const std::vector<std::uint64_t>& counts) {
  constexpr std::uint64_t kLarge = 1024;
  const auto bin = [&](Id id) { return kLarge - std::min(counts[id], kLarge); };
  std::vector<std::size_t> next(kLarge + 1);
  for (const Id id : ids) ++next[bin(id)];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), std::size_t{0});
  std::vector<Id> sorted(ids.size());
  for (const Id id : ids) sorted[next[bin(id)]++] = id;
  std::ranges::stable_sort(std::span(sorted).first(next[0]), std::greater(),
                           [&](Id id) { return counts[id]; });
  ids = std::move(sorted);
}

// Spares the hash if there are no keys, as there mostly are not.
std::optional<Id> find_if_any(const KeyTable& keys, std::string_view key) {
  return keys.size() == 0 ? std::nullopt : keys.find(key);
}

[[noreturn]] void fail_empty(const std::map<std::string, std::uint64_t>& dropped) {
  if (dropped.empty()) fail<DataError>("the input has no words");
  std::string causes;
  for (auto [reason, tokens] : dropped) {
    const bool by_cleaning =
        reason == "encoded" || reason == "numbers" || reason == "single_letters";
    std::string flag = by_cleaning ? advice("--clean ({})", reason) : advice("--{}", reason);
    std::ranges::replace(flag, '_', '-');
    causes += fmt::format("{}{} removed {}", causes.empty() ? "" : ", ",
                          reason == "too_long" ? "the limit on a token's length" : flag, tokens);
  }
  fail<DataError>("no tokens are left to train on: {}; relax that, or give more text", causes);
}

}  // namespace

WordFilter::WordFilter(const TextOptions& options, Vocabulary inherited, const Monitor& monitor)
    : min_count_(options.min_count.value_or(0)),
      max_vocab_(options.max_vocab.value_or(kMaxKeys)),
      inherited_(std::move(inherited)),
      min_docs_(options.min_docs.value_or(0)),
      min_length_(options.min_length.value_or(0)),
      has_phrases_(options.phrases) {
  if (!options.token_pattern.empty()) pattern_.emplace(options.token_pattern);
  const Tokenizer tokenizer = options.tokenizer.value_or(Tokenizer::kWords);
  if (max_vocab_ < inherited_.size()) {
    fail<OptionError>("--max-vocab {} is less than the {} words of --init, which are all kept",
                      max_vocab_, inherited_.size());
  }
  if (!options.vocab.empty() && !holds_bags(options.input_format))
    given_ = read_vocabulary_file(options.vocab, tokenizer, monitor,
                                  options.tokenizer_version.value_or(kTokenizerVersion));
  stop_words_ = load_stop_words(options, monitor);
}

Stems WordFilter::stems(const std::string& language) const {
  Stems stems(language, stop_words_);
  for (Id id = 0; id < inherited_.size(); ++id) stems.add(inherited_.keys[id]);
  for (const std::string_view word : phrase_parts(inherited_phrases)) stems.add(word);
  for (Id id = 0; given_ && id < given_->size(); ++id) stems.add(given_->keys[id]);
  return stems;
}

void Spread::count_records(const EncodedText& text, std::size_t words) {
  of_word.assign(words, 0);
  std::vector<std::size_t> last_records(words, -1);
  std::size_t last_record = -1;
  text.for_each_token([&](std::size_t record, Id id) {
    records += std::exchange(last_record, record) == record ? 0 : 1;
    of_word[id] += std::exchange(last_records[id], record) == record ? 0 : 1;
  });
}

const char* WordFilter::misshapen(std::string_view word) const {
  if (min_length_ > 1 && character_count(word) < min_length_) return "min_length";
  if (!pattern_ || pattern_->matches(word)) return nullptr;
  // A phrase matches if its words do.
  const std::size_t joint = has_phrases_ ? word.find('_') : std::string_view::npos;
  const bool parts_match = joint != std::string_view::npos &&
                           pattern_->matches(word.substr(0, joint)) &&
                           misshapen(word.substr(joint + 1)) == nullptr;
  return parts_match ? nullptr : "token_pattern";
}

const char* WordFilter::misplaced(const Vocabulary& text, Id id, const Spread& spread) const {
  if (const char* const reason = spread.cleaning.reason(text.keys[id])) return reason;
  const bool widespread =
      max_share_ < 1 && spread.records >= least_records_ &&
      static_cast<double>(spread.of_word[id]) / static_cast<double>(spread.records) > max_share_;
  return widespread ? "max_doc_share" : nullptr;
}

std::vector<const char*> WordFilter::drop_reasons(const Vocabulary& text,
                                                  const Spread& spread) const {
  const Vocabulary& candidates = given_ ? *given_ : text;
  std::vector<const char*> reasons(candidates.size());
  std::vector<Id> newcomers;
  for (Id id = 0; id < candidates.size(); ++id) {
    const std::string_view key = candidates.keys[id];
    const std::optional<Id> in_text = given_ ? text.keys.find(key) : id;
    if (key.empty()) {
      reasons[id] = "too_long";
    } else if (spread.cleaning.encoded && is_marked(key)) {
      reasons[id] = "encoded";
    } else if (find_if_any(stop_words_, key)) {
      reasons[id] = "stop_words";
    } else if (find_if_any(inherited_.keys, key)) {
      continue;
    } else if (const char* const shape = misshapen(key)) {
      reasons[id] = shape;
    } else if (const char* const place = in_text ? misplaced(text, *in_text, spread) : nullptr) {
      reasons[id] = place;
    } else if (candidates.counts[id] < std::max<std::uint64_t>(min_count_, given_ ? 0 : 1)) {
      reasons[id] = "min_count";
    } else if (min_docs_ > 1 && (!in_text || spread.of_word[*in_text] < min_docs_)) {
      reasons[id] = "min_docs";
    } else {
      newcomers.push_back(id);
    }
  }
  if (newcomers.size() <= max_vocab_ - inherited_.size()) return reasons;
  sort_by_count(newcomers, candidates.counts);
  for (std::size_t i = max_vocab_ - inherited_.size(); i < newcomers.size(); ++i) {
    reasons[newcomers[i]] = "max_vocab";
  }
  return reasons;
}

std::vector<const char*> WordFilter::reasons_to_drop(const Vocabulary& some,
                                                     const Spread& spread) const {
  if (!given_) return drop_reasons(some, spread);
  std::vector<const char*> reasons(some.size());
  for (Id id = 0; id < some.size(); ++id)
    reasons[id] = is_listed(some.keys[id]) ? nullptr : "vocab";
  return reasons;
}

Selection WordFilter::select(const Vocabulary& text, const Spread& spread,
                             std::map<std::string, std::uint64_t> dropped) const {
  const Vocabulary& candidates = given_ ? *given_ : text;
  std::vector<const char*> reasons = drop_reasons(text, spread);

  // word2vec.c lists its count of lines as this word.
  if (const auto id = candidates.keys.find("</s>"); id && !text.keys.find("</s>"))
    reasons[*id] = "vocab";

  // Until they are sorted, the inherited words keep their ids, and the other candidates follow.
  const auto old = static_cast<Id>(inherited_.size());
  std::vector<std::uint64_t> counts = inherited_.counts;
  counts.insert(counts.end(), candidates.counts.begin(), candidates.counts.end());
  std::vector<Id> order(old);
  std::iota(order.begin(), order.end(), 0);
  std::vector<Id> places(candidates.size());
  for (Id id = 0; id < candidates.size(); ++id) {
    if (reasons[id] != nullptr) continue;
    const Id place = places[id] =
        find_if_any(inherited_.keys, candidates.keys[id]).value_or(old + id);
    if (place >= old) {
      order.push_back(place);
    } else if (__builtin_add_overflow(counts[place], candidates.counts[id], &counts[place])) {
      fail<DataError>("the count of {} does not fit in 64 bits", excerpt(candidates.keys[id]));
    }
  }
  sort_by_count(order, counts);

  Selection selection{.dropped = std::move(dropped)};
  selection.vocabulary.counts.reserve(order.size());
  selection.frequencies.reserve(order.size());
  std::vector<Id> sorted_ids(counts.size());
  for (const Id place : order) {
    sorted_ids[place] = selection.vocabulary.keys.add(place < old ? inherited_.keys[place]
                                                                  : candidates.keys[place - old]);
    selection.vocabulary.counts.push_back(counts[place]);
    selection.frequencies.push_back(counts[place] - (place < old ? inherited_.counts[place] : 0));
  }

  std::uint64_t kept = 0;
  std::map<const char*, std::uint64_t> tokens_of_reason;
  selection.new_ids.assign(text.size(), kDropped);
  for (Id id = 0; id < text.size(); ++id) {
    if (text.counts[id] == 0) continue;  // It lay past --max-tokens, or only in phrases.
    const auto candidate = given_ ? candidates.keys.find(text.keys[id]) : id;
    if (!candidate || reasons[*candidate] != nullptr) {
      tokens_of_reason[candidate ? reasons[*candidate] : "vocab"] += text.counts[id];
      continue;
    }
    const Id new_id = selection.new_ids[id] = sorted_ids[places[*candidate]];
    selection.frequencies[new_id] = std::max<std::uint64_t>(selection.frequencies[new_id], 1);
    kept += text.counts[id];
  }
  for (const auto& [reason, tokens] : tokens_of_reason) selection.dropped[reason] += tokens;
  if (kept == 0) fail_empty(selection.dropped);
  return selection;
}

}  // namespace firth
