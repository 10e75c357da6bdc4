// What the host hands to a kernel. Every pointer is into the device's memory.
#pragma once

#include <cstdint>

#include "base/alias_cells.h"
#include "graph/transitions.h"

namespace firth::gpu {

inline constexpr unsigned kLanes = 32;
// A warp takes about this many tokens at a time.
inline constexpr std::uint32_t kPiece = 256;

enum class Source : std::uint8_t { kText, kWalks, kEdges, kNewDocuments };

// One of the schedule's blocks, or a new document.
struct Block {
  const Id* keys = nullptr;  // Text with its margins, the starts of walks, or both ends of arcs.
  std::uint64_t size = 0;    // Of the text.
  // The positions of the text that are predicted, or the walks or the edge samples to make.
  std::uint64_t first = 0;
  std::uint64_t last = 0;
  std::uint64_t origin = 0;  // Plus a position, it is unique in the epoch, and seeds its draws.
  // A step's owner is an input beside its window: its document, or the source of its edge. The
  // owner's row is `first_row` plus its own number or, if there are `documents`, plus what those
  // list for it. They start with the record at `first`.
  const Id* documents = nullptr;
  Id first_row = 0;
  AliasCells arcs;
  bool tied = false;  // The outputs are rows of the input table.
};

// Starts as zeros.
struct Report {
  double loss = 0;  // NaN if a score was not finite.
  std::uint64_t examples = 0;
  std::uint64_t predictions = 0;
  std::uint32_t claimed = 0;
};

struct VectorJob {
  // Rows are `width` numbers, padding included. Under AdaGrad as many sums of squares follow.
  float* input_rows = nullptr;
  float* output_rows = nullptr;
  std::uint8_t* trained = nullptr;  // For each input row.
  std::uint32_t width = 0;
  bool adagrad = false;
  float adagrad_floor = 0;
  bool bag = false;

  // A step's outputs are its target and so many negatives, if there are any, and then its path.
  std::uint32_t negatives = 0;
  AliasCells noise;
  const std::uint64_t* path_offsets = nullptr;  // Null without hierarchical softmax.
  const Id* path_rows = nullptr;
  const std::int8_t* path_signs = nullptr;

  Source source = Source::kText;
  bool owned = false;        // A step's owner is among its inputs.
  std::uint32_t window = 0;  // 0 if the owner is the only one.
  bool full_radius = false;
  std::uint32_t margin = 0;                   // How far to look for a window's kept keys.
  const std::uint32_t* keep_below = nullptr;  // Per key, out of 2^32.
  Transitions transitions;
  std::uint32_t walk_length = 0;
  std::uint32_t per_piece = kPiece;  // Positions, walks or samples.

  Id* scratch = nullptr;  // Each warp has room for so many keys, and then for their owners.
  std::uint64_t room = 0;

  const Block* blocks = nullptr;
  std::uint32_t block_count = 0;
  std::uint32_t pieces = 0;  // In the longest block.
  std::uint64_t seed = 0;
  std::uint32_t epoch = 0;   // Which one this is.
  std::uint32_t epochs = 0;  // For new documents: how many each gets, in a row.
  float first_rate = 0;
  float last_rate = 0;
  Report* report = nullptr;
};

struct GibbsJob {
  static constexpr std::uint32_t kNoCounts = 0xFFFFFFFF;

  struct Document {
    std::uint32_t first;  // Its first token's position.
    std::uint32_t length;
    std::uint32_t counts;  // Its row of `document_counts`, if it has more tokens than topics.
  };
  struct Token {
    std::uint32_t position;
    std::uint32_t document;
  };
  // Up to `kPiece` tokens of one word.
  struct Run {
    Id word;
    std::uint32_t first;
    std::uint32_t length;
  };

  std::uint32_t topics = 0;
  const float* alpha = nullptr;
  float beta = 0;
  float beta_sum = 0;
  std::int32_t* word_counts = nullptr;  // A row of `topics` for each word.
  std::uint64_t* totals = nullptr;
  float* scratch = nullptr;  // `topics` numbers for each warp; null if shared memory holds them.

  // One chunk of the documents.
  const Document* documents = nullptr;
  std::uint16_t* assignments = nullptr;  // By position.
  std::int32_t* document_counts = nullptr;
  const Token* tokens = nullptr;  // By word.
  const Run* runs = nullptr;
  std::uint32_t run_count = 0;

  std::uint64_t seed = 0;
  std::uint64_t sweep = 0;
  std::uint64_t origin = 0;          // The tokens before the chunk.
  std::uint32_t* claimed = nullptr;  // Starts at zero.
};

}  // namespace firth::gpu
