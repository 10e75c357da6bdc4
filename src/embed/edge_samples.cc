#include "embed/edge_samples.h"

namespace firth {
namespace {

std::size_t samples_per_block(const GraphOptions& options) {
  return std::min<std::size_t>(8192, (1 << 20) / (1 + options.negative.value()));
}

}  // namespace

EdgeSamples::EdgeSamples(const Graph& graph, const GraphOptions& options, const Group& group)
    : sampler_(graph),
      nodes_(graph.nodes()),
      order_(options.order.value()),
      orders_(order_ == Order::kBoth ? 2 : 1),
      samples_(options.edge_samples.value()),
      blocks_per_order_(
          round_up(divide_up(samples_, samples_per_block(options)), sampler_.regions())),
      own_(share_of(blocks(), group.rank(), group.size())) {}

void EdgeSamples::arrange(Plan& plan, Random& random) const {
  const std::size_t part = plan.task.block / orders_;
  const bool upper = plan.task.block % orders_ == 1;
  const std::size_t count = share_of(samples_, part, blocks_per_order_).size();
  plan.tied = order_ != Order::kSecond && !upper;
  plan.text.resize(count);
  plan.targets.resize(count);
  sampler_.draw(part / (blocks_per_order_ / sampler_.regions()), plan.text, plan.targets, random);

  // A round's centre is no input, so a second mention of the source stands in for it.
  plan.inputs.resize(2 * count);
  plan.rounds.resize(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    const std::uint32_t at = 2 * i;
    plan.inputs[at] = plan.inputs[at + 1] = plan.text[i] + (upper ? nodes_ : 0);
    plan.rounds[i] = {at, at + 1, at + 2, 0};
  }
  plan.text.clear();
}

}  // namespace firth
