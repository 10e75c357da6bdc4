// The tensors of a model of vectors.
#pragma once

#include <string>

#include "base/fail.h"
#include "model/model_file.h"

namespace firth {

inline const std::string kVectorsTensor = "vectors";  // The input rows: the model's main vectors.
inline const std::string kOutputTensor = "output";    // With negative sampling.
inline const std::string kTreeTensor = "tree";        // With hierarchical softmax.
inline const std::string kWordsTensor = "words";      // Of documents, if their words were trained.
// Of post-processed words: one row, which a vector needs added before it is scored against
// `output`.
inline const std::string kCentreTensor = "centre";
// Of a recommender: what is added to each item's score.
inline const std::string kBiasesTensor = "biases";
// Of a recommender: the first number of a row is the logarithm of a factor on that age's weight.
inline const std::string kAgesTensor = "ages";

// Per row of a tensor of input vectors, 0 if it is still random.
inline std::string flags_name(const std::string& tensor) {
  return tensor == kVectorsTensor ? "trained" : tensor + ".trained";
}

// Per row of a tensor, the mean of AdaGrad's sums.
inline std::string mean_squares_name(const std::string& tensor) { return tensor + ".squares"; }

inline const StoredKeys& keys_of_table(const ModelFile& model, const std::string& name) {
  return name == kVectorsTensor ? model.keys() : model.words();
}

inline TensorView<float> vector_table(const ModelFile& model,
                                      const std::string& name = kVectorsTensor) {
  if (!model.has(kVectorsTensor)) {
    fail<DataError>("{} is a model of {}, and has no vectors", model.name(),
                    printable(model.kind()));
  }
  // A recommender's items have one vector, as inputs and as outputs.
  if (name == kOutputTensor && model.has(kBiasesTensor)) return vector_table(model);
  if (!model.has(name)) {
    fail<DataError>("{} has no {} vectors: only training {} makes them", model.name(), name,
                    name == kWordsTensor ? advice("documents with --method dm or --train-words")
                                         : "with negative sampling");
  }
  return model.table<float>(name, keys_of_table(model, name).size());
}

// Empty if the model has none.
inline std::vector<float> stored_centre(const ModelFile& model,
                                        const std::string& name = kCentreTensor) {
  if (!model.has(name)) return {};
  const std::span<const float> centre = model.table<float>(name, 1).all();
  if (centre.size() != vector_table(model).width())
    model.fail_damaged("its tables differ in dimension");
  return {centre.begin(), centre.end()};
}

inline TensorView<std::uint8_t> trained_flags(const ModelFile& model) {
  return model.table<std::uint8_t>(flags_name(kVectorsTensor), model.size());
}

// For scoring: a word whose vector is still random is as good as missing.
inline std::optional<Id> find_trained(const ModelFile& model, std::string_view word) {
  const auto id = model.find_typed(word);
  return id && trained_flags(model)[*id] != 0 ? id : std::nullopt;
}

}  // namespace firth
