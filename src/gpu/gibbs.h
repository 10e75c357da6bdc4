// Collapsed Gibbs sampling for a warp, with tokens grouped by word as in CuLDA (Xie et al., 2019).
//
// For a run of one word's tokens the warp keeps phi_k = (n_wk + beta) / (n_k + V * beta). Topic k
// then weighs n_dk * phi_k + alpha_k * phi_k. The first term is the sum of phi over the topics of
// the document's other tokens, so a document needs no counts unless it is longer than its row.
//
// Counts change by atomic additions, and always add up. What other warps change in a topic reaches
// phi when this warp next touches that topic, or starts a run. One warp alone is an exact chain.
#pragma once

#include "gpu/warp.h"

namespace firth::gpu {

// Topic k belongs to lane k % 32, which alone changes its phi and its counts for this warp.
class WordRun {
 public:
  FIRTH_WARP WordRun(const GibbsJob& job, Id word, float* phi)
      : job_(job), counts_(job.word_counts + std::uint64_t{word} * job.topics), phi_(phi) {
    for (std::uint32_t k = lane(); k < job.topics; k += kLanes) {
      phi[k] = phi_without(k, 0);
      smoothing_ += smoothing_of(k);
    }
  }

  FIRTH_WARP void resample(GibbsJob::Document document, std::uint32_t position, std::uint32_t old,
                           float uniform) {
    if (owns(old)) refresh(old, 1);
    sync();
    const std::uint32_t drawn = draw(document, position, old, uniform);
    sync();
    if (drawn != old) {
      if (owns(old)) count(document, old, -1);
      if (owns(drawn)) count(document, drawn, 1);
      if (lane() == 0) job_.assignments[position] = static_cast<std::uint16_t>(drawn);
    }
    if (owns(drawn)) refresh(drawn, 0);
  }

 private:
  struct Choice {
    std::uint32_t topic;
    float weight;
  };

  FIRTH_WARP static bool owns(std::uint32_t k) { return k % kLanes == lane(); }
  FIRTH_WARP float smoothing_of(std::uint32_t k) const { return job_.alpha[k] * phi_[k]; }

  FIRTH_WARP float phi_without(std::uint32_t k, std::int32_t tokens) const {
    return (static_cast<float>(load_fresh(counts_ + k) - tokens) + job_.beta) /
           (static_cast<float>(load_fresh(job_.totals + k) - tokens) + job_.beta_sum);
  }

  FIRTH_WARP void refresh(std::uint32_t k, std::int32_t without) {
    smoothing_ -= smoothing_of(k);
    phi_[k] = phi_without(k, without);
    smoothing_ += smoothing_of(k);
  }

  FIRTH_WARP std::int32_t* counts_of(GibbsJob::Document document) const {
    return job_.document_counts + std::uint64_t{document.counts} * job_.topics;
  }

  FIRTH_WARP void count(GibbsJob::Document document, std::uint32_t k, std::int32_t change) const {
    atomic_add(counts_ + k, change);
    atomic_add(job_.totals + k, static_cast<std::uint64_t>(change));
    if (document.counts != GibbsJob::kNoCounts) atomic_add(counts_of(document) + k, change);
  }

  // The document's part of the weights comes as one choice for each token, or for each topic.
  FIRTH_WARP Choice choice(GibbsJob::Document document, std::uint32_t i, std::uint32_t position,
                           std::uint32_t old) const {
    if (document.counts != GibbsJob::kNoCounts) {
      const std::int32_t others = load_fresh(counts_of(document) + i) - (i == old ? 1 : 0);
      return {i, static_cast<float>(others) * phi_[i]};
    }
    const std::uint32_t k = load_fresh(job_.assignments + document.first + i);
    return {k, document.first + i == position ? 0 : phi_[k]};
  }

  // Each lane sums its own choices. One running sum picks a lane, which then picks among them.
  FIRTH_WARP std::uint32_t draw(GibbsJob::Document document, std::uint32_t position,
                                std::uint32_t old, float uniform) const {
    const std::uint32_t choices = least(document.length, job_.topics);
    float in_document = 0;
    for (std::uint32_t i = lane(); i < choices; i += kLanes)
      in_document += choice(document, i, position, old).weight;
    const float own = in_document + static_cast<float>(smoothing_);
    const float running = running_sum(own);
    float point = uniform * shuffle(running, kLanes - 1);
    // Rounding, or another warp's change, may leave the point past the end. The last choice that
    // has any weight then takes it.
    const unsigned lanes = least(kLanes, job_.topics);
    const unsigned chosen = least(count_bits(ballot(running <= point)), lanes - 1);
    std::uint32_t topic = lane();
    if (lane() == chosen) {
      point -= running - own;
      if (point < in_document) {
        for (std::uint32_t i = lane(); i < choices; i += kLanes) {
          const Choice next = choice(document, i, position, old);
          if (next.weight <= 0) continue;
          topic = next.topic;
          point -= next.weight;
          if (point < 0) break;
        }
      } else {
        point -= in_document;
        while ((point -= smoothing_of(topic)) >= 0 && topic + kLanes < job_.topics) topic += kLanes;
      }
    }
    return shuffle(topic, chosen);
  }

  const GibbsJob& job_;
  std::int32_t* counts_;
  float* phi_;
  double smoothing_ = 0;  // Over the lane's topics. In single precision a small beta would drift.
};

// `phi` is the warp's own room for a number per topic.
FIRTH_WARP void sample_runs(const GibbsJob& job, float* phi) {
  for (std::uint32_t item = 0; (item = claim(job.claimed)) < job.run_count;) {
    const GibbsJob::Run run = job.runs[item];
    WordRun word(job, run.word, phi);
    Random random(job.seed, Stream::kBlock, job.sweep, (job.origin + run.first) * kLanes + lane());
    // Each lane fetches one token, and then all sample the 32 in turn.
    for (std::uint32_t at = 0; at < run.length; at += kLanes) {
      const unsigned count = least(kLanes, run.length - at);
      const GibbsJob::Token token = job.tokens[run.first + at + least(lane(), count - 1)];
      const GibbsJob::Document document = job.documents[token.document];
      const std::uint32_t old = load_fresh(job.assignments + token.position);
      const float uniform = random.uniform();
      for (unsigned i = 0; i < count; ++i) {
        word.resample(
            {shuffle(document.first, i), shuffle(document.length, i), shuffle(document.counts, i)},
            shuffle(token.position, i), shuffle(old, i), shuffle(uniform, i));
      }
    }
  }
}

}  // namespace firth::gpu
