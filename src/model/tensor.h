// The container of every model: a safetensors file whose last tensor checksums the rest.
// docs/formats.md describes the bytes.
#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/hash.h"
#include "base/range.h"
#include "base/sink.h"
#include "io/output.h"

namespace firth {

static_assert(std::endian::native == std::endian::little, "safetensors files are little-endian");

inline constexpr std::size_t kChecksumChunk = std::size_t{1} << 20;
inline constexpr std::string_view kChecksumTensor = "checksums";

template <class T>
constexpr std::string_view dtype_of() {
  if constexpr (std::is_same_v<T, float>) return "F32";
  if constexpr (std::is_same_v<T, double>) return "F64";
  if constexpr (std::is_same_v<T, std::uint64_t>) return "U64";
  if constexpr (std::is_same_v<T, std::uint32_t>) return "U32";
  if constexpr (std::is_same_v<T, std::uint16_t>) return "U16";
  return sizeof(T) == 1 ? "U8" : "";
}

using Metadata = std::map<std::string, std::string>;
using Shape = std::vector<std::uint64_t>;

// Streams some of a tensor's rows. Threads may call it at the same time.
using RowStream = std::function<void(Range rows, const Sink&)>;

// A tensor that is yet to be written. It streams its bytes, so nothing has to be held twice. Its
// shape and its two streams must agree, so make a new one in place of changing any of them.
struct Tensor {
  std::string name;
  std::string_view dtype;
  std::size_t element_bytes;
  Shape shape;
  ByteStream stream;
  RowStream stream_rows;  // Or empty. With it, all threads help to write the tensor.

  std::uint64_t bytes() const;
};

template <class T>
Tensor streamed_tensor(std::string name, Shape shape, ByteStream stream) {
  static_assert(!dtype_of<T>().empty());
  return {std::move(name), dtype_of<T>(), sizeof(T), std::move(shape), std::move(stream)};
}

template <class T>
Tensor tensor_by_rows(std::string name, Shape shape, const RowStream& stream_rows) {
  const ByteStream whole = std::bind_front(stream_rows, Range{0, shape.at(0)});
  Tensor tensor = streamed_tensor<T>(std::move(name), std::move(shape), whole);
  tensor.stream_rows = stream_rows;
  return tensor;
}

// `values` must outlive the tensor.
template <class T>
Tensor tensor_of(std::string name, std::span<const T> values) {
  return tensor_by_rows<T>(std::move(name), {values.size()},
                           [values](Range rows, const Sink& sink) {
                             sink(bytes_of(values.subspan(rows.first, rows.size())));
                           });
}

// The same, as rows of `width` values.
template <class T>
Tensor tensor_of(std::string name, std::span<const T> values, std::size_t width) {
  return tensor_by_rows<T>(
      std::move(name), {values.size() / width, width},
      [values, width](Range rows, const Sink& sink) {
        sink(bytes_of(values.subspan(rows.first * width, rows.size() * width)));
      });
}

void write_tensors(Output& output, const Metadata& metadata, std::vector<Tensor> tensors,
                   std::size_t threads);

}  // namespace firth
