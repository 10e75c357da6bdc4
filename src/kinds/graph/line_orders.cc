#include "kinds/graph/line_orders.h"

#include <array>

#include "kernels/nearest.h"
#include "model/vector_tables.h"

namespace firth {

void split_into_orders(ModelSpec& spec) {
  std::vector<TensorSpec>& tensors = spec.tables[kInputTable].tensors;
  tensors.resize(2, tensors[0]);
  tensors[0].name = "first_order";
  tensors[1].name = "second_order";

  spec.add_tensors = [nodes = tensors[0].rows, dim = spec.hyper.dim](ModelDraft& draft,
                                                                     const OpenTensor& open) {
    const std::array orders = {open("first_order"), open("second_order")};
    const auto stream_vectors = [=](const Sink& sink) {
      const std::size_t at_once = orders[0].rows_per_piece;
      std::array<std::vector<float>, 2> pieces;
      Matrix<float> unit(1, dim);
      for (std::size_t node = 0; node < nodes; ++node) {
        for (const std::size_t i : {0, 1}) {
          if (node % at_once == 0) pieces[i] = orders[i].read(node / at_once);
          copy_unit(std::span(pieces[i]).subspan(node % at_once * dim, dim), unit[0]);
          if (orders[i].trained[node] == 0) std::ranges::fill(unit[0], 0.0F);  // Zeros, not noise.
          sink(bytes_of(unit[0]));
        }
      }
    };
    std::vector<std::uint8_t> trained(nodes);
    std::ranges::transform(orders[0].trained, orders[1].trained, trained.begin(), std::bit_or());
    draft.tensors.push_back(
        streamed_tensor<float>(kVectorsTensor, {nodes, 2 * dim}, stream_vectors));
    draft.tensors.push_back(streamed_tensor<std::uint8_t>(
        flags_name(kVectorsTensor), {nodes},
        [trained](const Sink& sink) { sink(bytes_of(std::span(trained))); }));
  };
}

}  // namespace firth
