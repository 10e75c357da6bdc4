// One step of the embedding kernel, written plainly and in double precision.
#pragma once

#include <cmath>
#include <vector>

#include "kernels/window.h"

namespace firth {

using Doubles = std::vector<std::vector<double>>;

struct ReferenceStep {
  std::vector<Slot> inputs;
  std::vector<Slot> outputs;
  std::vector<std::int8_t> signs;
  bool average = false;

  // Returns the loss. If given tables for them, adds the downhill gradients to those.
  double loss(const Doubles& in, const Doubles& out, Doubles* in_slope = nullptr,
              Doubles* out_slope = nullptr) const {
    std::vector<std::vector<Slot>> groups;
    for (const Slot input : inputs) {
      if (groups.empty() || !average) groups.emplace_back();
      groups.back().push_back(input);
    }
    double total = 0;
    for (const auto& group : groups) {
      const auto members = static_cast<double>(group.size());
      std::vector<double> mean(in[0].size());
      for (const Slot input : group) add(mean, in[input], 1 / members);
      for (std::size_t o = 0; o < outputs.size(); ++o) {
        if (signs[o] == 0) continue;
        double score = 0;
        for (std::size_t d = 0; d < mean.size(); ++d) score += mean[d] * out[outputs[o]][d];
        total += std::log1p(std::exp(-signs[o] * score));
        if (in_slope == nullptr) continue;
        const double step = signs[o] / (1 + std::exp(signs[o] * score));
        add((*out_slope)[outputs[o]], mean, step);
        for (const Slot input : group) add((*in_slope)[input], out[outputs[o]], step / members);
      }
    }
    return total;
  }

  static void add(std::vector<double>& to, const std::vector<double>& from, double scale) {
    for (std::size_t d = 0; d < to.size(); ++d) to[d] += scale * from[d];
  }
};

}  // namespace firth
