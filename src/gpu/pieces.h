// Examples made on the device. A warp takes a piece of a block, lays its kept keys out in scratch
// memory beside their owners, and runs a step for each centre among them.
#pragma once

#include "gpu/window.h"

namespace firth::gpu {

template <bool kBag, bool kFrozen>
class Pieces {
 public:
  FIRTH_WARP Pieces(const VectorJob& job, StepSpace& space)
      : job_(job),
        runner_(job, space),
        keys_(job.scratch + 2 * job.room * warp()),
        owners_(keys_ + job.room) {}

  // The piece starts at `first`. The two shares say how far the rate has moved at its ends.
  FIRTH_WARP void train(const Block& block, std::uint64_t first, std::uint32_t epoch,
                        float first_share, float last_share) {
    const std::uint64_t last = least(block.last, first + job_.per_piece);
    Random random(job_.seed, Stream::kBlock, epoch, (block.origin + first) * kLanes + lane());
    Random coins(job_.seed, Stream::kSample, epoch);
    sync();  // Other lanes may still be reading the last piece.
    if (job_.source == Source::kEdges) {
      draw_edges(block, static_cast<std::uint32_t>(last - first), random);
    } else if (job_.source == Source::kWalks) {
      const std::uint32_t size = walk(block.keys + first, last - first, random);
      coins.skip((block.origin + first) * (job_.walk_length + 1));
      subsample(keys_, size, 0, size, 0, coins);
    } else {
      const auto before = static_cast<std::uint32_t>(least<std::uint64_t>(job_.margin, first));
      const Id* const text = block.keys + first - before;
      const Id record = block.documents == nullptr
                            ? 0
                            : count_ends(block.keys + block.first, first - block.first) -
                                  count_ends(text, before);
      coins.skip(block.origin + first - before);
      subsample(text, before + least(block.size, last + job_.margin) - first, before,
                before + last - first, record, coins);
    }
    sync();
    run_steps(block, first_share, last_share, random);
  }

  FIRTH_WARP void report() const { runner_.report(); }

 private:
  FIRTH_WARP static Id count_ends(const Id* text, std::uint64_t size) {
    std::uint32_t ends = 0;
    for (std::uint64_t at = lane(); at < size; at += kLanes) ends += text[at] == kEndOfRecord;
    return shuffle(running_sum(ends), kLanes - 1);
  }

  FIRTH_WARP void draw_edges(const Block& block, std::uint32_t count, Random& random) {
    for (std::uint32_t i = lane(); i < count; i += kLanes) {
      const std::uint64_t arc = block.arcs.resolve(random.next());
      owners_[i] = block.keys[2 * arc];
      keys_[i] = block.keys[2 * arc + 1];
    }
    first_centre_ = 0;
    last_centre_ = kept_ = count;
  }

  // A lane makes each walk, as a record of text. Returns the size of that text.
  FIRTH_WARP std::uint32_t walk(const Id* starts, std::uint32_t count, Random& random) const {
    const Transitions& transitions = job_.transitions;
    const std::uint32_t length = job_.walk_length;
    for (std::uint32_t i = lane(); i < count; i += kLanes) {
      Id previous = kEndOfRecord;
      Id node = starts[i];
      for (std::uint32_t step = 0; step <= length; ++step) {
        keys_[i * (length + 1) + step] = node;
        Id next = kEndOfRecord;
        if (step + 1 < length && node != kEndOfRecord && transitions.degree(node) > 0) {
          next = step > 0 && transitions.is_biased()
                     ? transitions.biased_neighbour(previous, node, random)
                     : transitions.neighbour(node, random);
        }
        previous = node;
        node = next;
      }
    }
    sync();
    return count * (length + 1);
  }

  // Subsamples text, which may be the scratch itself. Each random draw is seeded by its position,
  // so pieces agree about the margins that they share. A key's owner is its record, counted from
  // `record`.
  FIRTH_WARP void subsample(const Id* text, std::uint32_t size, std::uint32_t first,
                            std::uint32_t last, Id record, Random coins) {
    kept_ = first_centre_ = last_centre_ = 0;
    coins.skip(lane());
    for (std::uint32_t at = 0; at < size; at += kLanes, coins.skip(kLanes - 1)) {
      const Id key = at + lane() < size ? text[at + lane()] : kEndOfRecord;
      const auto coin = static_cast<std::uint32_t>(coins.next());
      const bool keep = key != kEndOfRecord && coin <= job_.keep_below[key];
      const std::uint32_t ends = ballot(key == kEndOfRecord);
      const std::uint32_t keeps = ballot(keep);
      sync();
      if (keep) {
        keys_[kept_ + votes_before(keeps, lane())] = key;
        owners_[kept_ + votes_before(keeps, lane())] = record + votes_before(ends, lane());
      }
      if (at < first) first_centre_ += votes_before(keeps, first - at);
      if (at < last) last_centre_ += votes_before(keeps, last - at);
      kept_ += count_bits(keeps);
      record += count_bits(ends);
    }
  }

  FIRTH_WARP Window window_at(const Block& block, std::uint32_t centre, Random& random) const {
    const Id owner = owners_[centre];
    const std::uint32_t radius = job_.full_radius || job_.window == 0
                                     ? job_.window
                                     : 1 + static_cast<std::uint32_t>(random.below(job_.window));
    std::uint32_t before = 0;
    std::uint32_t after = 0;
    while (before < least(radius, centre) && owners_[centre - before - 1] == owner) ++before;
    while (after < least(radius, kept_ - centre - 1) && owners_[centre + after + 1] == owner)
      ++after;
    const Id row = block.first_row + (block.documents == nullptr ? owner : block.documents[owner]);
    return {keys_ + centre - before, before, after, job_.owned ? row : kNoOwner};
  }

  // It writes once per row, since a store would cost more than the load.
  FIRTH_WARP void mark_trained(Id row) const {
    if (job_.trained[row] == 0) job_.trained[row] = 1;
  }

  // Each lane finds one window, and then all run the 32 steps in turn.
  FIRTH_WARP void run_steps(const Block& block, float first_share, float last_share,
                            Random& random) {
    const bool tied = block.tied;
    const float fall = job_.last_rate - job_.first_rate;
    for (std::uint32_t at = first_centre_; at < last_centre_; at += kLanes) {
      const unsigned count = least(kLanes, last_centre_ - at);
      Window own = {};
      if (lane() < count) {
        own = window_at(block, at + lane(), random);
        if (!kFrozen && job_.owned) mark_trained(own.owner);
        // A centre is an input of the key next to it.
        if (!kFrozen && (tied || own.before + own.after > 0)) mark_trained(keys_[at + lane()]);
      }
      for (unsigned i = 0; i < count; ++i) {
        const std::uint32_t sides = shuffle(own.before << 16 | own.after, i);
        const Window window = {keys_ + at + i - (sides >> 16), sides >> 16, sides & 0xFFFF,
                               job_.owned ? shuffle(own.owner, i) : kNoOwner};
        const float done = static_cast<float>(at + i - first_centre_) /
                           static_cast<float>(last_centre_ - first_centre_);
        const float share = first_share + (last_share - first_share) * done;
        runner_.train(window, keys_[at + i], tied, job_.first_rate + fall * share, random);
      }
    }
  }

  const VectorJob& job_;
  StepRunner<kBag, kFrozen> runner_;
  Id* keys_;
  Id* owners_;
  std::uint32_t kept_ = 0;
  std::uint32_t first_centre_ = 0;
  std::uint32_t last_centre_ = 0;
};

// The first piece of every block comes first, so warps that run together are far apart in the text.
template <bool kBag>
FIRTH_WARP void train_blocks(const VectorJob& job, StepSpace& space) {
  Pieces<kBag, false> pieces(job, space);
  const std::uint32_t items = job.block_count * job.pieces;
  for (std::uint32_t item = 0; (item = claim(&job.report->claimed)) < items;) {
    const Block& block = job.blocks[item % job.block_count];
    const std::uint64_t first = block.first + std::uint64_t{item / job.block_count} * job.per_piece;
    const auto all = static_cast<float>(items);
    if (first < block.last)
      pieces.train(block, first, job.epoch, static_cast<float>(item) / all, (item + 1.0F) / all);
  }
  pieces.report();
}

// One warp runs all the epochs of a document, so its vector depends on no other.
FIRTH_WARP void infer_documents(const VectorJob& job, StepSpace& space) {
  Pieces<true, true> pieces(job, space);
  for (std::uint32_t item = 0; (item = claim(&job.report->claimed)) < job.block_count;) {
    const Block& block = job.blocks[item];
    const auto share_at = [&](std::uint32_t epoch, std::uint64_t position) {
      const float done = static_cast<float>(position) / static_cast<float>(block.last);
      return (static_cast<float>(epoch) + fminf(done, 1)) / static_cast<float>(job.epochs);
    };
    for (std::uint32_t epoch = 0; epoch < job.epochs; ++epoch) {
      for (std::uint64_t first = 0; first < block.last; first += job.per_piece)
        pieces.train(block, first, epoch, share_at(epoch, first),
                     share_at(epoch, first + job.per_piece));
    }
  }
  pieces.report();
}

}  // namespace firth::gpu
