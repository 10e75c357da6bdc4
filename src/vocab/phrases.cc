#include "vocab/phrases.h"

#include <algorithm>
#include <utility>

namespace firth {
namespace {

class PairJoiner {
 public:
  PairJoiner(const KeyTable& pairs, Vocabulary& words) : pairs_(pairs), words_(words) {}

  // Holds a token back until it has seen the next.
  void feed(std::span<const Id> ids, std::vector<Id>& joined) {
    for (const Id id : ids) {
      const Id left = std::exchange(waiting_, id);
      if (left != kEndOfRecord)
        joined.push_back(id == kEndOfRecord ? left : join_or_keep(left, id));
      if (id == kEndOfRecord) joined.push_back(id);
    }
  }

  std::uint64_t joins = 0;

 private:
  Id join_or_keep(Id left, Id right) {
    key_.assign(words_.keys[left]).append(1, ' ').append(words_.keys[right]);
    if (!pairs_.find(key_)) return left;
    key_[words_.keys[left].size()] = '_';
    --words_.counts[left];
    --words_.counts[right];
    ++joins;
    waiting_ = kEndOfRecord;
    return words_.add(key_, 1);
  }

  const KeyTable& pairs_;
  Vocabulary& words_;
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

std::uint64_t join_pairs(const KeyTable& pairs, EncodedText& text, Vocabulary& words) {
  PairJoiner joiner(pairs, words);
  std::vector<Id> joined;
  text.rewrite([&](std::span<Id> ids) {
    joined.clear();
    joiner.feed(ids, joined);
    return std::span(joined);
  });
  return joiner.joins;
}

void join_pairs(const KeyTable& pairs, std::vector<Id>& record, Vocabulary& words) {
  PairJoiner(pairs, words).feed(std::exchange(record, {}), record);
}

}  // namespace firth
