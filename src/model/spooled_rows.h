// Rows that wait in a scratch file for the model to be written.
#pragma once

#include "model/tensor.h"

namespace firth {

class SpooledRows {
 public:
  SpooledRows(const Path& scratch, std::size_t dim) : output_(File::scratch(scratch)), dim_(dim) {}

  void add(std::span<const float> row) {
    output_.write(bytes_of(row));
    ++rows_;
  }
  const File& finish() {
    output_.commit();
    return output_.file();
  }

  Tensor tensor(const std::string& name) {
    return streamed_tensor<float>(name, {rows_, dim_},
                                  [&file = finish(), numbers = rows_ * dim_](const Sink& sink) {
                                    std::vector<float> piece;
                                    for (std::size_t at = 0; at < numbers; at += piece.size()) {
                                      piece.resize(std::min<std::size_t>(1 << 18, numbers - at));
                                      file.read_at(at, std::span(piece));
                                      sink(bytes_of(std::span(piece)));
                                    }
                                  });
  }

 private:
  Output output_;
  std::size_t dim_;
  std::size_t rows_ = 0;
};

}  // namespace firth
