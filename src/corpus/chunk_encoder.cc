#include "corpus/chunk_encoder.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "io/lines.h"
#include "text/token_shape.h"

namespace firth {
namespace {

constexpr int kRecentBits = 13;  // 8,192 fields, which fit in a core's cache beside the rest.
constexpr std::size_t kShortFieldBytes = 16;

// A mask of the bytes before the first space or control character in a word of eight.
std::uint64_t before_space(std::uint64_t bytes) {
  const std::uint64_t low = (bytes - 0x2121212121212121) & ~bytes & 0x8080808080808080;
  return ((low & -low) >> 7) - 1;
}

}  // namespace

void ChunkEncoder::encode(std::string_view text) {
  recent_.assign(std::size_t{1} << kRecentBits, {});
  non_ascii_.clear();
  non_ascii_expansions_.clear();
  tokens_.clear();
  keys_.clear();
  ids_.clear();
  undecodable_.clear();

  std::uint32_t line = 0;
  const char* const end = text.end();
  for (const char* at = text.begin(); at < end; ++at) {
    if (!is_space(*at)) {
      const Expansion found = next_field(at, end);
      if (found.count == 1) {
        ids_.push_back(found.first);
      } else {
        const auto first = tokens_.begin() + found.first;
        ids_.insert(ids_.end(), first, first + found.count);
      }
      if (found.valid == 0) undecodable_.push_back(line);
      if (at == end) break;
    }
    if (*at == '\n' || (*at == '\r' && (at + 1 == end || at[1] != '\n'))) {
      ids_.push_back(kEndOfRecord);
      ++line;
    }
  }
  count();
}

// A short field is measured, hashed and compared as two integers, with no loop over its bytes.
inline ChunkEncoder::Expansion ChunkEncoder::next_field(const char*& at, const char* end) {
  const char* const start = at;
  if (std::cmp_greater(end - at, kShortFieldBytes)) {
    std::uint64_t head = 0;
    std::uint64_t tail = 0;
    std::memcpy(&head, at, 8);
    std::memcpy(&tail, at + 8, 8);
    const std::uint64_t head_mask = before_space(head);
    const std::uint64_t tail_mask = before_space(tail) & -(head_mask >> 63);
    head &= head_mask;
    tail &= tail_mask;
    at += (std::bit_width(head_mask) + std::bit_width(tail_mask)) / 8;
    if (is_space(*at)) {
      Recent& recent =
          recent_[(head * 0x9E3779B97F4A7C15 + tail * 0xBF58476D1CE4E5B9) >> (64 - kRecentBits)];
      if (((recent.head ^ head) | (recent.tail ^ tail)) != 0)
        recent = {head, tail, look_up({start, at})};
      return recent.expansion;
    }
  }
  at = std::find_if(at, end, is_space);
  return look_up({start, at});
}

ChunkEncoder::Expansion ChunkEncoder::look_up(std::string_view field) {
  if (is_ascii(field)) return expand(field, true);
  const Id id = non_ascii_.add(field);
  if (id == non_ascii_expansions_.size())
    non_ascii_expansions_.push_back(expand(field, is_utf8(field)));
  return non_ascii_expansions_[id];
}

ChunkEncoder::Expansion ChunkEncoder::expand(std::string_view field, bool valid) {
  const auto first = static_cast<std::uint32_t>(tokens_.size());
  const bool marked = marks_encoded_ && is_encoded(field);
  const auto add = [this, marked](std::string_view token) {
    if (token.size() > kMaxTokenBytes) token = "";
    tokens_.push_back(marked ? keys_.add(kEncodedMark + std::string(token)) : keys_.add(token));
  };
  if (tokenizer_ == Tokenizer::kWords && !is_plain_word(field)) {
    breaker_.split(field, add);
  } else {
    add(field);
  }
  const auto count = static_cast<std::uint32_t>(tokens_.size() - first);
  return {.first = count == 1 ? tokens_.back() : first, .count = count, .valid = valid ? 1U : 0U};
}

void ChunkEncoder::truncate(std::uint64_t count) {
  std::size_t end = 0;
  for (; count > 0; ++end) count -= ids_[end] == kEndOfRecord ? 0 : 1;
  ids_.resize(end);
  ids_.push_back(kEndOfRecord);
  this->count();
  std::erase_if(undecodable_, [this](std::uint32_t line) { return line >= records_; });
}

void ChunkEncoder::count() {
  counts_.assign(keys_.size() + 1, 0);
  // The end of a record is counted in the extra place, which spares a branch.
  const auto extra = static_cast<Id>(keys_.size());
  for (const Id id : ids_) ++counts_[std::min(id, extra)];
  records_ = counts_.back();
  counts_.pop_back();
}

}  // namespace firth
