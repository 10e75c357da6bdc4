#include "classify/label_clusters.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/interruption.h"
#include "base/random.h"
#include "classify/labelled_blocks.h"
#include "corpus/hashed_counts.h"
#include "kernels/prediction.h"

namespace firth {
namespace {

constexpr std::size_t kProfileWidth = 512;

void scale_profile(std::span<float> profile) {
  const float length =
      std::sqrt(std::inner_product(profile.begin(), profile.end(), profile.begin(), 0.0F));
  for (float& value : profile) value = length > 0 ? value / length : 0;
}

// For each label, the sum of its texts' weighted words, hashed with signs into a short row.
std::vector<float> label_profiles(const Corpus& corpus, std::span<const float> weights,
                                  const Group& group) {
  std::vector<float> profiles(corpus.labels.size() * kProfileWidth);
  const LabelledBlocks blocks(corpus);
  std::vector<Id> ids;
  for (std::size_t block = blocks.own().first; block < blocks.own().last; ++block) {
    Interruption::point();
    blocks.load(block, ids);
    for_each_labelled_text(corpus, ids, [&](std::span<const Id> labels, std::span<const Id> words) {
      const float factor = 1 / std::sqrt(static_cast<float>(words.size() + 1));
      for (const Id word : words) {
        const std::uint64_t bits = Random(0, Stream::kSample, word).next();
        const float value = (bits >> 63 == 0 ? factor : -factor) * weights[word];
        for (const Id label : labels)
          profiles[label * kProfileWidth + bits % kProfileWidth] += value;
      }
    });
  }
  Communicator(group).all_reduce(std::span(profiles));
  for (std::size_t first = 0; first < profiles.size(); first += kProfileWidth)
    scale_profile(std::span(profiles).subspan(first, kProfileWidth));
  return profiles;
}

class LabelSplitter {
 public:
  explicit LabelSplitter(PlainRows profiles)
      : profiles_(profiles), leanings_(profiles.values.size() / kProfileWidth) {}

  // Returns the node above these labels.
  Id join(std::span<Id> labels) {
    if (labels.size() == 1) return labels[0];
    Interruption::point();
    const std::size_t half = labels.size() / 2;
    std::vector<float> direction = centroid(labels.first(1));
    std::vector<float> other = centroid(labels);
    for (int round = 0; round < 10; ++round) {
      std::ranges::transform(direction, other, direction.begin(), std::minus());
      for (const Id label : labels)
        add_dots(profiles_, label, direction, {&(leanings_[label] = 0), 1});
      std::ranges::sort(labels, {},
                        [this](Id label) { return std::pair(-leanings_[label], label); });
      direction = centroid(labels.first(half));
      other = centroid(labels.subspan(half));
    }
    const Id first = join(labels.first(half));
    const Id second = join(labels.subspan(half));
    children.push_back({first, second});
    return leanings_.size() + children.size() - 1;
  }

  LabelTree::Children children;

 private:
  std::vector<float> centroid(std::span<const Id> labels) const {
    std::vector<float> sum(kProfileWidth);
    add_rows(profiles_, labels, {}, sum.data());
    scale_profile(sum);
    return sum;
  }

  PlainRows profiles_;
  std::vector<float>
      leanings_;  // How much nearer each label is to the first half than to the second.
};

}  // namespace

// Only the root clusters, since ranks with other processors could round otherwise.
LabelTree cluster_labels(const Corpus& corpus, std::span<const float> weights, const Group& group) {
  const std::vector<float> profiles = label_profiles(corpus, weights, group);
  const Communicator comm(group);
  LabelSplitter splitter({profiles, kProfileWidth});
  std::vector<Id> labels(corpus.labels.size());
  std::iota(labels.begin(), labels.end(), 0);
  if (comm.is_root()) splitter.join(labels);
  broadcast_from_root(splitter.children, comm);
  return LabelTree::of(std::move(splitter.children)).value();
}

}  // namespace firth
