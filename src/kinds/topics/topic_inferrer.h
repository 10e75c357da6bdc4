// New documents' topic proportions.
#pragma once

#include "base/fail.h"
#include "base/workers.h"
#include "kinds/inference.h"
#include "model/stored_guides.h"
#include "topics/inference.h"

namespace firth {

class TopicInferrer final : public Inferrer {
 public:
  TopicInferrer(const ModelFile& model, const InferOptions& options)
      : Inferrer(model, options, "topic", TopicTables(model).topics()), tables_(model) {
    refuse_gpu_inference(options);
  }

  std::vector<std::string> headings() const override { return topic_columns(tables_); }

  void infer(Documents all, std::size_t first, std::span<InferredRow> rows) override {
    for_each_index(rows.size(), threads, [&](std::size_t i) {
      const std::vector<double> proportions = infer_proportions(tables_, all[first + i]);
      rows[i].values.assign(proportions.begin(), proportions.end());
      rows[i].empty = all[first + i].empty();
    });
  }

 private:
  TopicTables tables_;
};

}  // namespace firth
