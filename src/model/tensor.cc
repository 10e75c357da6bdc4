#include "model/tensor.h"

#include <algorithm>
#include <numeric>

#include "base/fail.h"
#include "base/ordered_loop.h"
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

// Streams those of the tensor's bytes, which may begin and end within a row.
void stream_bytes(const Tensor& tensor, Range bytes, const Sink& sink) {
  if (bytes.size() == 0) return;
  const std::uint64_t row_bytes = tensor.bytes() / tensor.shape[0];
  const Range rows = {bytes.first / row_bytes, divide_up(bytes.last, row_bytes)};
  std::uint64_t at = rows.first * row_bytes;
  tensor.stream_rows(rows, [&](std::string_view part) {
    const Range wanted = bytes.intersect({at, at + part.size()});
    if (wanted.size() > 0) sink(part.substr(wanted.first - at, wanted.size()));
    at += part.size();
  });
  if (at != rows.last * row_bytes) fail<Error>("tensor {} does not match its shape", tensor.name);
}

// Cuts the tensors' bytes into chunks, and hashes each.
class ChunkWriter {
 public:
  ChunkWriter(Output& output, std::string_view header) : output_(output), checksums_{hash(header)} {
    output.write(header);
    chunk_.reserve(kChecksumChunk);
  }

  void add_streamed(const Tensor& tensor) {
    std::uint64_t streamed = 0;
    tensor.stream([&](std::string_view bytes) {
      streamed += bytes.size();
      append(bytes);
    });
    if (streamed != tensor.bytes()) fail<Error>("tensor {} does not match its shape", tensor.name);
  }

  // Threads make and hash the chunks that lie wholly within the tensor.
  void add_by_rows(const Tensor& tensor, std::size_t threads) {
    const std::uint64_t size = tensor.bytes();
    std::uint64_t next = std::min(size, round_up(chunk_.size(), kChecksumChunk) - chunk_.size());
    const std::size_t chunks = (size - next) / kChecksumChunk;
    const Sink sink = std::bind_front(&ChunkWriter::append, this);
    stream_bytes(tensor, {0, next}, sink);
    const auto work = [&](OrderedLoop& loop) {
      std::string chunk;
      chunk.reserve(kChecksumChunk);
      Range own;
      const auto take = [&] {
        if (size - next < kChecksumChunk) return false;
        own = {next, next + kChecksumChunk};
        next = own.last;
        return true;
      };
      while (loop.take(take)) {
        chunk.clear();
        stream_bytes(tensor, own, [&](std::string_view bytes) { chunk += bytes; });
        if (!loop.hand_on([&, checksum = hash(chunk)] { write(chunk, checksum); })) return;
      }
    };
    if (chunks > 0) OrderedLoop::run(std::min({threads, chunks, kMostWriters}), work);
    stream_bytes(tensor, {next, size}, sink);
  }

  void finish() {
    if (!chunk_.empty()) write(chunk_, hash(chunk_));
    output_.write(bytes_of(std::span(checksums_)));
  }

 private:
  static constexpr std::size_t kMostWriters = 16;  // More would only wait for the file.

  void append(std::string_view bytes) {
    while (!bytes.empty()) {
      const std::string_view part = bytes.substr(0, kChecksumChunk - chunk_.size());
      chunk_ += part;
      bytes.remove_prefix(part.size());
      if (chunk_.size() < kChecksumChunk) continue;
      write(chunk_, hash(chunk_));
      chunk_.clear();
    }
  }

  void write(std::string_view chunk, std::uint64_t checksum) {
    checksums_.push_back(checksum);
    output_.write(chunk);
  }

  Output& output_;
  std::vector<std::uint64_t> checksums_;
  std::string chunk_;
};

}  // namespace

std::uint64_t Tensor::bytes() const {
  return std::accumulate(shape.begin(), shape.end(), std::uint64_t{element_bytes},
                         std::multiplies());
}

void write_tensors(Output& output, const Metadata& metadata, std::vector<Tensor> tensors,
                   std::size_t threads) {
  // The format allows no gaps, so only this order keeps every element aligned.
  std::ranges::stable_sort(tensors, std::greater(), &Tensor::element_bytes);
  ChunkWriter writer(output, make_header(metadata, tensors));
  for (const Tensor& tensor : tensors) {
    if (tensor.stream_rows && threads > 1) {
      writer.add_by_rows(tensor, threads);
    } else {
      writer.add_streamed(tensor);
    }
  }
  writer.finish();
}

}  // namespace firth
