#include "corpus/input_part.h"

#include <glob.h>

#include <algorithm>
#include <numeric>

#include "base/parse.h"
#include "io/file.h"

namespace firth {
namespace {

constexpr std::string_view kRankField = "{rank}";
constexpr std::uint64_t kNoSize = InputPart::kToTheEnd;

bool names_rank(const Path& path) { return path.string().find(kRankField) != std::string::npos; }

std::string filled(std::string name, std::string_view text) {
  for (std::size_t at = 0; (at = name.find(kRankField, at)) != std::string::npos;)
    name.replace(at, kRankField.size(), text);
  return name;
}

// The numbers for which a file of this name is there.
std::vector<std::uint64_t> numbers_of(const std::string& name) {
  std::string literal;
  for (const char c : name) {
    if (std::string_view("*?[\\").find(c) != std::string_view::npos) literal += '\\';
    literal += c;
  }
  glob_t found{};
  glob(filled(literal, "[0-9]*").c_str(), 0, nullptr, &found);
  const std::vector<std::string> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);

  std::vector<std::uint64_t> numbers;
  for (const std::string& path : paths) {
    const std::string_view rest = std::string_view(path).substr(name.find(kRankField));
    for (std::size_t digits = 1; digits <= rest.size(); ++digits) {
      const auto number = parse_number<std::uint32_t>(rest.substr(0, digits));
      if (number && filled(name, std::to_string(*number)) == path) numbers.push_back(*number);
    }
  }
  return numbers;
}

// The ranks take even runs of the numbers, so that the text's order does not depend on them.
InputPart numbered_part(std::span<const Path> inputs, const Channel& channel) {
  if (!std::ranges::all_of(inputs, names_rank))
    fail<OptionError>("either every input has {} in its name, or none", kRankField);
  std::vector<std::uint64_t> counts;
  for (const Path& input : inputs) {
    std::uint64_t count = channel.size();
    for (const std::uint64_t number : numbers_of(input)) count = std::max(count, number + 1);
    counts.push_back(std::ranges::max(channel.gather(count)));
  }
  const Share own = share_of(std::ranges::max(counts), channel.rank(), channel.size());
  InputPart part;
  for (std::uint64_t number = own.first; number < own.last; ++number) {
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (number >= counts[i]) continue;
      const std::string path = filled(inputs[i], std::to_string(number));
      if (std::error_code absent; !std::filesystem::exists(path, absent)) {
        fail<FileError>("cannot open {}: {} needs a file for each number from 0 to {}", path,
                        inputs[i].string(), counts[i] - 1);
      }
      part.files.push_back({path});
    }
  }
  return part;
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

std::vector<Path> files_named(std::span<const Path> inputs) {
  std::vector<Path> files;
  for (const Path& input : inputs) {
    if (!names_rank(input)) {
      files.push_back(input);
      continue;
    }
    for (const std::uint64_t number : numbers_of(input))
      files.emplace_back(filled(input, std::to_string(number)));
  }
  return files;
}

InputPart whole_input(std::span<const Path> inputs) {
  if (inputs.empty()) fail<OptionError>("no input was named");
  return std::ranges::any_of(inputs, names_rank) ? numbered_part(inputs, Channel(Group()))
                                                 : part_of(inputs);
}

InputPart divide_input(std::span<const Path> inputs, const TextOptions& options, Split split,
                       const Channel& channel) {
  if (channel.size() == 1 || inputs.empty()) return whole_input(inputs);
  if (std::ranges::any_of(inputs, names_rank)) {
    if (options.max_tokens)
      fail<OptionError>("--max-tokens needs an input that all ranks share, without {}", kRankField);
    return numbered_part(inputs, channel);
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
