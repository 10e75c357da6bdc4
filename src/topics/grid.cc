#include "topics/grid.h"

#include <algorithm>
#include <mutex>
#include <numeric>

#include "base/interruption.h"

namespace firth {
namespace {

constexpr std::uint64_t kLeastPiecesPerShard = 32;  // Enough to make the shards even.
constexpr std::uint64_t kMostPieceIds = 1 << 16;    // But for a piece's last document.

}  // namespace

void Partition::assign(std::span<const Id> items, std::size_t first_part, std::size_t parts) {
  std::vector<Id> order(items.begin(), items.end());
  std::ranges::stable_sort(order, std::greater(), [&](Id item) { return tokens[item]; });
  std::vector<std::uint64_t> loads(parts);
  std::vector<Id> sizes(parts);
  for (const Id item : order) {
    const std::size_t lightest = std::ranges::min_element(loads) - loads.begin();
    loads[lightest] += tokens[item];
    ++sizes[lightest];
    part[item] = static_cast<std::uint16_t>(first_part + lightest);
  }
  std::vector<Id> next_row(parts);
  std::exclusive_scan(sizes.begin(), sizes.end(), next_row.begin(), Id{0});
  for (const Id item : items) row[item] = next_row[part[item] - first_part]++;
}

void Partition::assign_all(std::size_t parts) {
  std::vector<Id> items(tokens.size());
  std::iota(items.begin(), items.end(), 0);
  assign(items, 0, parts);
}

template <class Visit>
void Grid::read(const Piece& piece, Visit visit) const {
  Interruption::point();
  std::vector<Id> ids;
  text_.read(piece.ids.first, piece.ids.last, ids);
  std::span<const Id> rest = ids;
  for (std::size_t document = piece.documents.first; document < piece.documents.last; ++document) {
    visit(document, rest.first(lengths_[document]));
    rest = rest.subspan(lengths_[document] + 1);
  }
}

template <class Self>
auto Grid::first_topics(Self& grid, const Piece& piece) {
  const auto blocks = std::span(grid.blocks_).subspan(piece.shard * grid.columns());
  std::vector<decltype(blocks[0].topics.data())> topics(grid.columns());
  for (std::size_t column = 0; column < topics.size(); ++column)
    topics[column] = blocks[column].topics.data() + piece.starts[column];
  return topics;
}

Grid::Grid(const EncodedText& text, std::size_t vocabulary, std::size_t shards,
           const Phases& phases, ThreadPool& threads)
    : text_(text),
      shards_(shards),
      lengths_(firth::document_lengths(text)),
      words_(std::vector<std::uint64_t>(vocabulary)),
      words_of_phase_(phases.count),
      blocks_(phases.count * shards * shards) {
  cut_pieces();
  count_words(threads);
  for (Id word = 0; word < vocabulary; ++word) {
    if (phases.of_word.empty()) {
      words_of_phase_[0].push_back(word);
    } else if (words_.tokens[word] > 0) {
      words_of_phase_[phases.of_word[word]].push_back(word);
    }
  }
  for (std::size_t phase = 0; phase < phases.count; ++phase)
    words_.assign(words_of_phase_[phase], phase * shards, shards);
  threads.for_each(shards, [this](std::size_t shard) { fill_shard(shard); });
}

void Grid::cut_pieces() {
  const std::uint64_t enough = std::clamp<std::uint64_t>(
      text_.own().size() / (shards_ == 1 ? 1 : shards_ * kLeastPiecesPerShard), 1, kMostPieceIds);
  std::uint64_t position = text_.own().first;
  for (std::size_t document = 0; document < lengths_.size(); ++document) {
    if (pieces_.empty() || pieces_.back().ids.size() >= enough)
      pieces_.push_back({.documents = {document}, .ids = {position}});
    pieces_.back().documents.last = document + 1;
    pieces_.back().ids.last = position += lengths_[document] + 1;
  }
  std::vector<std::uint64_t> tokens(pieces_.size());
  std::ranges::transform(pieces_, tokens.begin(), &Piece::tokens);
  Partition partition(std::move(tokens));
  partition.assign_all(shards_);
  for (std::size_t piece = 0; piece < pieces_.size(); ++piece)
    pieces_[piece].shard = partition.part[piece];
}

// Each part counts in a list of its own, so there are few parts unless the text is long.
void Grid::count_words(ThreadPool& threads) {
  constexpr std::uint64_t kLeastTokensPerWord = 8;
  const std::size_t parts =
      std::clamp<std::size_t>(text_.own().size() / (kLeastTokensPerWord * words_.tokens.size() + 1),
                              1, std::min(shards_, threads.size()));
  std::mutex mutex;
  threads.for_each(parts, [&](std::size_t part) {
    std::vector<std::uint64_t> counts(words_.tokens.size());
    for (std::size_t piece = part; piece < pieces_.size(); piece += parts) {
      read(pieces_[piece], [&](std::size_t, std::span<const Id> words) {
        for (const Id word : words) ++counts[word];
      });
    }
    const std::scoped_lock lock(mutex);
    std::ranges::transform(words_.tokens, counts, words_.tokens.begin(), std::plus());
  });
}

void Grid::fill_shard(std::size_t shard) {
  const std::span<Block> blocks = std::span(blocks_).subspan(shard * columns(), columns());
  std::vector<std::size_t> sizes(columns());
  for (Piece& piece : pieces_) {
    if (piece.shard != shard) continue;
    piece.starts = sizes;
    read(piece, [&](std::size_t, std::span<const Id> words) {
      for (const Id word : words) ++sizes[words_.part[word]];
    });
  }
  std::vector<Id*> next(columns());
  for (std::size_t column = 0; column < columns(); ++column) {
    blocks[column].words.resize(sizes[column]);
    blocks[column].topics.resize(sizes[column]);
    next[column] = blocks[column].words.data();
  }
  std::vector<Id*> listed = next;  // The end of the tokens whose documents are in the block.
  const auto add = [&](std::size_t document, std::span<const Id> words) {
    for (const Id word : words) *next[words_.part[word]]++ = words_.row[word];
    const auto list = [&](std::size_t column) {
      if (listed[column] == next[column]) return;
      blocks[column].documents.push_back(static_cast<Id>(document));
      blocks[column].lengths.push_back(next[column] - std::exchange(listed[column], next[column]));
    };
    if (words.size() < columns()) {
      for (const Id word : words) list(words_.part[word]);
    } else {
      for (std::size_t column = 0; column < columns(); ++column) list(column);
    }
  };
  for (const Piece& piece : pieces_) {
    if (piece.shard == shard) read(piece, add);
  }
}

void Grid::assign_topics(std::size_t piece, const AssignTopics& assign) {
  std::vector<Topic*> next = first_topics(*this, pieces_[piece]);
  std::vector<Topic> topics;
  read(pieces_[piece], [&](std::size_t document, std::span<const Id> words) {
    if (words.empty()) return;
    topics.resize(words.size());
    assign(document, words, topics);
    for (std::size_t i = 0; i < words.size(); ++i) *next[words_.part[words[i]]]++ = topics[i];
  });
}

std::vector<Topic> Grid::topics_of(std::size_t piece) const {
  std::vector<const Topic*> next = first_topics(*this, pieces_[piece]);
  std::vector<Topic> topics(pieces_[piece].tokens());
  auto topic = topics.begin();
  read(pieces_[piece], [&](std::size_t, std::span<const Id> words) {
    for (const Id word : words) *topic++ = *next[words_.part[word]]++;
  });
  return topics;
}

}  // namespace firth
