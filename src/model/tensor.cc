#include "model/tensor.h"

#include <algorithm>
#include <numeric>

#include "base/fail.h"
#include "json/json.h"

namespace firth {
namespace {

// The length, and then JSON padded so that the data starts on a cache line.
std::string make_header(const Metadata& metadata, const std::vector<Tensor>& tensors) {
  Json json = {{"__metadata__", metadata}};
  std::uint64_t end = 0;
  const auto list = [&](const Tensor& tensor) {
    json[tensor.name] = {{"dtype", tensor.dtype},
                         {"shape", tensor.shape},
                         {"data_offsets", {end, end + tensor.bytes()}}};
    end += tensor.bytes();
  };
  std::ranges::for_each(tensors, list);
  list(streamed_tensor<char>(std::string(kChecksumTensor), {1 + divide_up(end, kChecksumChunk), 8},
                             {}));

  std::string text = json_text(json);
  const std::uint64_t length = round_up(text.size() + 8, kCacheLine) - 8;
  text.resize(length, ' ');
  return std::string(bytes_of(std::span(&length, 1))) + text;
}

}  // namespace

std::uint64_t Tensor::bytes() const {
  return std::accumulate(shape.begin(), shape.end(), std::uint64_t{element_bytes},
                         std::multiplies());
}

void write_tensors(Output& output, const Metadata& metadata, std::vector<Tensor> tensors) {
  // The format allows no gaps, so only this order keeps every element aligned.
  std::ranges::stable_sort(tensors, std::greater(), &Tensor::element_bytes);
  const std::string header = make_header(metadata, tensors);
  output.write(header);

  std::vector<std::uint64_t> checksums = {hash(header)};
  std::string chunk;
  const auto end_chunk = [&] {
    checksums.push_back(hash(chunk));
    output.write(chunk);
    chunk.clear();
  };
  for (const Tensor& tensor : tensors) {
    std::uint64_t streamed = 0;
    tensor.stream([&](std::string_view bytes) {
      streamed += bytes.size();
      while (!bytes.empty()) {
        const std::string_view part = bytes.substr(0, kChecksumChunk - chunk.size());
        chunk += part;
        bytes.remove_prefix(part.size());
        if (chunk.size() == kChecksumChunk) end_chunk();
      }
    });
    if (streamed != tensor.bytes()) fail<Error>("tensor {} does not match its shape", tensor.name);
  }
  if (!chunk.empty()) end_chunk();
  output.write(bytes_of(std::span(checksums)));
}

}  // namespace firth
