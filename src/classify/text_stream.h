// Labels the texts of any input on all threads, and hands the results on in the input's order. Each
// thread holds one chunk, so memory does not grow with the input.
#pragma once

#include "base/ordered_loop.h"
#include "classify/predictor.h"
#include "formats/chunk.h"
#include "formats/input_part.h"

namespace firth {

struct LabelledChunk {
  const InputFile& file;
  const Chunk& chunk;
  std::uint64_t first_record;  // From 0, in the whole input.
  std::span<const std::string_view> texts;
  // The labels of all the texts under each choice in turn, and where each such list ends.
  std::size_t choices;
  std::vector<Prediction> labels;
  std::vector<std::size_t> ends = {0};

  std::span<const Prediction> labels_of(std::size_t text, std::size_t choice = 0) const {
    const std::size_t list = text * choices + choice;
    return std::span(labels).subspan(ends[list], ends[list + 1] - ends[list]);
  }
  std::string id(std::size_t text) const {
    return chunk.ids.empty() ? fmt::to_string(first_record + text + 1) : chunk.ids[text];
  }
};

struct TextStream {
  const Predictor& predictor;
  InputPart part;
  PredictOptions options;

  // A table's columns default to those that the model was trained on, if it has them.
  TextStream(const Predictor& classifier, std::span<const Path> inputs, PredictOptions given,
             RecordRules rules);

  // Threads call `prepare` at the same time, and then call what it returns one by one, in order.
  Account run(std::span<const LabelChoice> choices, const Monitor& monitor,
              const std::function<InOrder(const LabelledChunk&)>& prepare) const;
};

}  // namespace firth
