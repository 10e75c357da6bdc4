#include "model/tensor_file.h"

#include <cstring>

#include "base/fail.h"
#include "base/parse.h"
#include "json/json.h"

namespace firth {
namespace {

constexpr std::uint64_t kMaxHeaderBytes = 100'000'000;  // The limit of safetensors itself.
constexpr int kMaxHeaderValues = 4096;                  // A tensor has about 15.

std::uint64_t read_u64(std::string_view bytes) {
  std::uint64_t value = 0;
  std::memcpy(&value, bytes.data(), sizeof value);
  return value;
}

}  // namespace

TensorFile::TensorFile(const File& file) : name_(file.name()), pages_(file.map()) {
  whole_ = {static_cast<const char*>(pages_.get()), pages_.get_deleter().bytes};
  if (!file.size()) fail<FileError>("cannot open {}: a model must be an ordinary file", name_);
  if (whole_.size() < 9 || whole_[8] != '{' || read_u64(whole_) > kMaxHeaderBytes) {
    fail<DataError>(
        "{} is not a Firth model, or is damaged; other tools' vectors need `firth import`", name_);
  }
  if (8 + read_u64(whole_) > whole_.size()) fail_damaged("it is cut short");
  const std::string_view header = whole_.substr(0, 8 + read_u64(whole_));
  try {
    read_header(header);
  } catch (const Json::exception&) {
    fail_damaged("its header is malformed");
  }
  if (hash(header) != checksum(0)) fail_damaged("its header fails its checksum");
}

void TensorFile::read_header(std::string_view header) {
  const auto few = [this, values = 0](int, nlohmann::json::parse_event_t,
                                      const nlohmann::json&) mutable {
    if (++values > kMaxHeaderValues) fail<DataError>("{} is not a Firth model", name_);
    return true;
  };
  const auto json = nlohmann::json::parse(header.substr(8), few);
  const std::string_view body = whole_.substr(header.size());
  for (const auto& [key, value] : json.items()) {
    if (key == "__metadata__") {
      value.get_to(metadata_);
      continue;
    }
    const auto [first, last] =
        value.at("data_offsets").get<std::pair<std::uint64_t, std::uint64_t>>();
    if (first > last || last > body.size()) fail_damaged("it is cut short");
    entries_[key] = {value.at("dtype").get<std::string>(), value.at("shape").get<Shape>(),
                     body.substr(first, last - first)};
  }
  if (!has(std::string(kChecksumTensor))) {
    fail<DataError>("{} is a safetensors file, but not a Firth model", name_);
  }
  checksums_ = entries_[std::string(kChecksumTensor)].bytes;
  data_ = {body.begin(), checksums_.begin()};
  verified_ = std::vector<std::atomic<bool>>(divide_up(data_.size(), kChecksumChunk));
  if (checksums_.end() != whole_.end() || checksums_.size() != 8 * (1 + verified_.size())) {
    fail_damaged("its length disagrees with its header");
  }
}

const TensorFile::Entry& TensorFile::entry(const std::string& tensor, std::string_view dtype,
                                           std::size_t element_bytes) const {
  const auto found = entries_.find(tensor);
  if (found == entries_.end()) fail_damaged(fmt::format("it lacks the tensor '{}'", tensor));
  const Entry& result = found->second;
  std::uint64_t bytes = element_bytes;
  bool sound = result.dtype == dtype && !result.shape.empty() && result.shape.size() <= 2;
  for (const std::uint64_t extent : result.shape) {
    sound = sound && !__builtin_mul_overflow(bytes, extent, &bytes);
  }
  if (!sound || bytes != result.bytes.size() || result.bytes.end() > data_.end() ||
      (result.bytes.begin() - whole_.begin()) % element_bytes != 0) {
    fail_damaged(fmt::format("its tensor '{}' is malformed", tensor));
  }
  return result;
}

std::vector<Tensor> TensorFile::tensors() const {
  std::vector<Tensor> all;
  for (const auto& [tensor, stored] : entries_) {
    if (tensor == kChecksumTensor) continue;
    const auto bits = parse_number<std::size_t>(
        std::string_view(stored.dtype).substr(stored.dtype.empty() ? 0 : 1));
    const std::size_t element_bytes = std::max<std::size_t>(bits.value_or(0) / 8, 1);
    const std::string_view bytes = entry(tensor, stored.dtype, element_bytes).bytes;
    all.push_back(
        {tensor, stored.dtype, element_bytes, stored.shape, [this, bytes](const Sink& sink) {
           verify(bytes);
           sink(bytes);
         }});
  }
  return all;
}

std::uint64_t TensorFile::checksum(std::size_t index) const {
  return read_u64(checksums_.substr(8 * index));
}

void TensorFile::verify(std::string_view part_of_data) const {
  const auto first = static_cast<std::size_t>(part_of_data.begin() - data_.begin());
  const std::size_t end = divide_up(first + part_of_data.size(), kChecksumChunk);
  for (std::size_t chunk = first / kChecksumChunk; chunk < end; ++chunk) {
    if (verified_[chunk].load(std::memory_order_relaxed)) continue;
    if (hash(data_.substr(chunk * kChecksumChunk, kChecksumChunk)) != checksum(1 + chunk)) {
      fail_damaged("its data fails a checksum");
    }
    verified_[chunk].store(true, std::memory_order_relaxed);
  }
}

std::string_view TensorFile::bytes() const {
  verify(data_);
  return whole_;
}

void TensorFile::fail_damaged(std::string_view how) const {
  fail<DataError>("{} is damaged: {}; restore it from a copy", name_, how);
}

}  // namespace firth
