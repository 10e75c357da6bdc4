// Turns texts into the weighted sums of their features' rows.
#pragma once

#include <memory>

#include "classify/tables.h"

namespace firth {

// One for each thread. The tables must outlive it.
class Pooler {
 public:
  Pooler() = default;
  Pooler(const Pooler&) = delete;
  Pooler& operator=(const Pooler&) = delete;
  virtual ~Pooler() = default;

  // The texts must outlive the calls that pool them. A line break within one counts as a space.
  virtual void begin(std::span<const std::string_view> texts) = 0;
  // Adds to `sum`, which starts as zeros and is padded. False if the model knows nothing of the
  // text.
  virtual bool pool(std::size_t text, float* sum) = 0;

  // It only adds to these.
  std::uint64_t tokens = 0;
  std::uint64_t undecodable = 0;
};

std::unique_ptr<Pooler> make_tf_idf_pooler(const ClassifierTables& tables);
std::unique_ptr<Pooler> make_mean_pooler(const ClassifierTables& tables);

}  // namespace firth
