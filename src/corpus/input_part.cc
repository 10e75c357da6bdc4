#include "corpus/input_part.h"

#include <algorithm>
#include <numeric>

#include "io/file.h"

namespace firth {
namespace {

constexpr std::string_view kRankField = "{rank}";
constexpr std::uint64_t kNoSize = InputPart::kToTheEnd;

bool names_rank(const Path& path) { return path.string().find(kRankField) != std::string::npos; }

Path with_number(std::string name, std::size_t number) {
  for (std::size_t at = 0; (at = name.find(kRankField, at)) != std::string::npos;)
    name.replace(at, kRankField.size(), std::to_string(number));
  return name;
}

InputPart part_of(std::span<const Path> paths) {
  InputPart part;
  for (const Path& path : paths) part.files.push_back({path});
  return part;
}

// As the root sees them. None of them is a size if any is not an ordinary file.
std::vector<std::uint64_t> agreed_sizes(std::span<const Path> inputs, const Channel& channel) {
  std::vector<std::uint64_t> own;
  for (const Path& path : inputs) {
    std::error_code no_size;
    own.push_back(is_standard_stream(path) ? kNoSize : std::filesystem::file_size(path, no_size));
  }
  const std::string message = channel.broadcast(Writer().list(own).take());
  const auto sizes = Reader(message).list<std::uint64_t>();
  if (std::ranges::count(sizes, kNoSize) > 0) return {};
  if (sizes.size() != own.size()) fail_out_of_step();
  for (std::size_t i = 0; i < own.size(); ++i) {
    if (own[i] == sizes[i]) continue;
    fail<FileError>(
        "{} is missing here, or is not the file that rank 0 has; put it where all ranks see it, or "
        "give each rank its own files with {} in their names",
        inputs[i].string(), kRankField);
  }
  return own;
}

}  // namespace

std::vector<Path> files_of_rank(std::span<const Path> inputs, std::size_t rank, std::size_t ranks) {
  std::vector<Path> files;
  for (const Path& input : inputs) {
    files.push_back(with_number(input, rank));
    std::error_code absent;
    for (std::size_t number = rank + ranks;
         names_rank(input) && std::filesystem::exists(with_number(input, number), absent);
         number += ranks)
      files.push_back(with_number(input, number));
  }
  return files;
}

InputPart whole_input(std::span<const Path> inputs) {
  if (inputs.empty()) fail<OptionError>("no input was named");
  return part_of(files_of_rank(inputs, 0, 1));
}

InputPart divide_input(std::span<const Path> inputs, const TextOptions& options, Split split,
                       const Channel& channel) {
  if (channel.size() == 1 || inputs.empty()) return whole_input(inputs);
  if (std::ranges::any_of(inputs, names_rank)) {
    if (!std::ranges::all_of(inputs, names_rank))
      fail<OptionError>("either every input has {} in its name, or none", kRankField);
    if (options.max_tokens)
      fail<OptionError>("--max-tokens needs an input that all ranks share, without {}", kRankField);
    return part_of(files_of_rank(inputs, channel.rank(), channel.size()));
  }
  const auto sizes =
      options.max_tokens ? std::vector<std::uint64_t>() : agreed_sizes(inputs, channel);
  if (sizes.empty()) return channel.is_root() ? part_of(inputs) : InputPart();

  const Share own =
      share_of(std::reduce(sizes.begin(), sizes.end()), channel.rank(), channel.size());
  InputPart part{.whole_records = split == Split::kBetweenRecords};
  std::uint64_t start = 0;
  for (std::size_t i = 0; i < inputs.size(); start += sizes[i++]) {
    const Share bytes = own.within({start, start + sizes[i]});
    if (bytes.size() == 0) continue;
    const std::uint64_t last = bytes.last - start;
    part.files.push_back(
        {inputs[i], {bytes.first - start, last == sizes[i] ? InputPart::kToTheEnd : last}});
  }
  return part;
}

}  // namespace firth
