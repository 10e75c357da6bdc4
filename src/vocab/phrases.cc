#include "vocab/phrases.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace firth {
namespace {

class PairJoiner {
 public:
  PairJoiner(const KeyTable& pairs, Vocabulary& words, bool keep_parts)
      : pairs_(pairs), words_(words), keep_parts_(keep_parts), parts_(words.size()) {}

  // Lets `feed` pass over most tokens at once. It is worth its time for a long text.
  void index_pairs() {
    for (Part& part : parts_) part.may_begin = part.may_end = false;
    for (Id id = 0; id < pairs_.size(); ++id) {
      const std::size_t space = pairs_[id].find(' ');
      if (const auto left = words_.keys.find(pairs_[id].substr(0, space)))
        parts_[*left].may_begin = true;
      if (const auto right = words_.keys.find(pairs_[id].substr(space + 1)))
        parts_[*right].may_end = true;
    }
  }

  // Holds a token back until it has seen the next.
  void feed(std::span<const Id> ids, std::vector<Id>& joined) {
    for (const Id id : ids) {
      const Id left = std::exchange(waiting_, id);
      if (left != kEndOfRecord) {
        const auto phrase = id == kEndOfRecord ? std::nullopt : join(left, id);
        joined.push_back(phrase.value_or(left));
        if (!phrase) parts_[left].credit += kJoinsPerLoneUse;
      }
      if (id == kEndOfRecord) joined.push_back(id);
    }
  }

  std::uint64_t joins = 0;
  // For each phrase, how often its words were left apart.
  std::unordered_map<Id, std::uint64_t> left_apart;

 private:
  static constexpr std::int64_t kJoinsPerLoneUse = 3;

  struct Part {
    std::int64_t credit = 1;  // How many more times it may be joined.
    bool may_begin = true;
    bool may_end = true;
  };

  std::optional<Id> join(Id left, Id right) {
    if (!parts_[left].may_begin || !parts_[right].may_end) return std::nullopt;
    key_.assign(words_.keys[left]).append(1, ' ').append(words_.keys[right]);
    if (!pairs_.find(key_)) return std::nullopt;
    key_[words_.keys[left].size()] = '_';
    if (keep_parts_ && std::min(parts_[left].credit, parts_[right].credit) <= 0) {
      ++left_apart[words_.add(key_, 0)];
      return std::nullopt;
    }
    for (const Id part : {left, right}) {
      --parts_[part].credit;
      --words_.counts[part];
    }
    ++joins;
    waiting_ = kEndOfRecord;
    return words_.add(key_, 1);
  }

  const KeyTable& pairs_;
  Vocabulary& words_;
  bool keep_parts_;
  std::vector<Part> parts_;  // For each word that the text had before.
  Id waiting_ = kEndOfRecord;
  std::string key_;
};

}  // namespace

std::string phrases_to_text(const Phrases& phrases) {
  std::string text;
  for (const KeyTable& pairs : phrases) {
    for (Id id = 0; id < pairs.size(); ++id) text.append(pairs[id]) += '\n';
    text += '\n';
  }
  return text;
}

std::vector<std::string_view> phrase_parts(const Phrases& phrases) {
  std::vector<std::string_view> words;
  for (const KeyTable& pairs : phrases) {
    for (Id id = 0; id < pairs.size(); ++id) {
      const std::size_t space = pairs[id].find(' ');
      words.insert(words.end(), {pairs[id].substr(0, space), pairs[id].substr(space + 1)});
    }
  }
  return words;
}

Phrases phrases_from_text(std::string_view text) {
  Phrases phrases(1);
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    if (!line.empty()) {
      phrases.back().add(line);
    } else if (phrases.back().size() > 0) {
      phrases.emplace_back();
    }
  }
  phrases.pop_back();
  return phrases;
}

std::uint64_t join_pairs(const KeyTable& pairs, EncodedText& text, Vocabulary& words,
                         std::optional<std::uint64_t> keep_parts) {
  std::vector<std::uint64_t> most_counts = words.counts;
  PairJoiner joiner(pairs, words, keep_parts.has_value());
  joiner.index_pairs();
  std::vector<Id> joined;
  text.rewrite([&](std::span<Id> ids) {
    joined.clear();
    joiner.feed(ids, joined);
    return std::span(joined);
  });
  most_counts.resize(words.size());
  for (const auto& [phrase, times] : joiner.left_apart)
    most_counts[phrase] = words.counts[phrase] + times;
  for (Id id = 0; keep_parts && id < words.size(); ++id) {
    if (words.counts[id] > 0)
      words.counts[id] = std::max(words.counts[id], std::min(most_counts[id], *keep_parts));
  }
  return joiner.joins;
}

void join_pairs(const KeyTable& pairs, std::vector<Id>& record, Vocabulary& words) {
  PairJoiner(pairs, words, false).feed(std::exchange(record, {}), record);
}

}  // namespace firth
