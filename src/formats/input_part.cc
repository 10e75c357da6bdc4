#include "formats/input_part.h"

#include <glob.h>

#include <algorithm>
#include <numeric>
#include <sstream>
#include <utility>

#include "base/parse.h"
#include "formats/json_records.h"
#include "io/file.h"

namespace firth {
namespace {

constexpr std::string_view kRankField = "{rank}";
constexpr std::uint64_t kNoSize = InputFile::kToTheEnd;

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
std::vector<Path> own_numbered(std::span<const Path> inputs, const Communicator& comm) {
  if (!std::ranges::all_of(inputs, names_rank))
    fail<OptionError>("either every input has {} in its name, or none", kRankField);
  std::vector<std::uint64_t> counts;
  for (const Path& input : inputs) {
    std::uint64_t count = comm.size();
    for (const std::uint64_t number : numbers_of(input)) count = std::max(count, number + 1);
    counts.push_back(std::ranges::max(comm.all_gather(count)));
  }
  const Range own = even_part(std::ranges::max(counts), comm.rank(), comm.size());
  std::vector<Path> paths;
  for (std::uint64_t number = own.first; number < own.last; ++number) {
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (number >= counts[i]) continue;
      const std::string path = filled(inputs[i], std::to_string(number));
      if (std::error_code absent; !std::filesystem::exists(path, absent)) {
        fail<FileError>("cannot open {}: {} needs a file for each number from 0 to {}", path,
                        inputs[i].string(), counts[i] - 1);
      }
      paths.emplace_back(path);
    }
  }
  return paths;
}

InputPart part_of(std::span<const Path> paths, const InputOptions& options, Split split) {
  InputPart part{.split = split};
  part.files = list_files(paths, options, part.warnings);
  return part;
}

// As the root sees them. None of them is a size if any is not an ordinary file.
std::vector<std::uint64_t> agreed_sizes(std::span<const InputFile> files,
                                        const Communicator& comm) {
  std::vector<std::uint64_t> own;
  for (const InputFile& file : files) {
    const Path& path = file.path;
    std::error_code no_size;
    own.push_back(is_standard_stream(path) ? kNoSize : std::filesystem::file_size(path, no_size));
  }
  const std::string message = comm.broadcast(Writer().list(own).take());
  const auto sizes = Reader(message).list<std::uint64_t>();
  if (std::ranges::count(sizes, kNoSize) > 0) return {};
  if (!std::ranges::equal(own, sizes)) {
    const std::size_t first = std::ranges::mismatch(own, sizes).in1 - own.begin();
    fail<FileError>(
        "{} is missing here, or is not the file that rank 0 has; put it where all ranks see it, or "
        "give each rank its own files with {} in their names",
        files[std::min(first, files.size() - 1)].path.string(), kRankField);
  }
  return own;
}

// Whether a rank can read these bytes of the file without the rest.
bool can_read_alone(const InputFile& file, Range bytes, const std::string& encoding) {
  if (file.storage == Storage::kParquet || file.format == InputFormat::kLines) return true;
  if (file.format != InputFormat::kCsv && file.format != InputFormat::kTsv) return false;
  Input input(file.path);
  return input.try_text(encoding) && !looks_like_json(input.peek(4096)) &&
         has_only_whole_lines(input, bytes);
}

std::vector<InputFile> own_files(std::vector<InputFile> all, std::span<const std::uint64_t> sizes,
                                 const std::string& encoding, const Communicator& comm) {
  const Range own = even_part(std::reduce(sizes.begin(), sizes.end()), comm.rank(), comm.size());
  std::vector<float> vetoes(all.size());
  std::uint64_t start = 0;
  for (std::size_t i = 0; i < all.size(); start += sizes[i++]) {
    const Range bytes = own.intersect({start, start + sizes[i]});
    all[i].bytes = {bytes.first - start, bytes.last - start};
    if (bytes.size() > 0 && bytes.size() < sizes[i])
      vetoes[i] = can_read_alone(all[i], all[i].bytes, encoding) ? 0 : 1;
  }
  comm.all_reduce(vetoes);

  std::vector<InputFile> files;
  for (std::size_t i = 0; i < all.size(); ++i) {
    Range& bytes = all[i].bytes;
    if (bytes.size() == 0 || (vetoes[i] > 0 && bytes.first > 0)) continue;
    if (vetoes[i] > 0 || bytes.last == sizes[i]) bytes.last = InputFile::kToTheEnd;
    files.push_back(std::move(all[i]));
  }
  return files;
}

}  // namespace

std::vector<Path> files_named(std::span<const Path> inputs) {
  std::vector<Path> names;
  for (const Path& input : inputs) {
    if (!names_rank(input)) {
      names.push_back(input);
      continue;
    }
    for (const std::uint64_t number : numbers_of(input))
      names.emplace_back(filled(input, std::to_string(number)));
  }
  std::vector<Path> files;
  for (InputFile& file : part_of(names, {}, {}).files) files.push_back(std::move(file.path));
  return files;
}

std::vector<Path> files_read(std::vector<Path> inputs, const TextOptions& options) {
  inputs = files_named(inputs);
  inputs.push_back(options.vocab);
  std::istringstream lists(options.stop_words);
  for (std::string list; std::getline(lists, list);) inputs.emplace_back(list);
  if (std::ranges::count_if(inputs, is_standard_stream) > 1) {
    fail<OptionError>("standard input ('-') is named twice, and can be read only once");
  }
  return inputs;
}

InputPart whole_input(std::span<const Path> inputs, const InputOptions& options) {
  return divide_input(inputs, TextOptions{options}, Split::kBetweenRecords, Communicator(Group()));
}

InputPart divide_input(std::span<const Path> inputs, const TextOptions& options, Split split,
                       const Communicator& comm) {
  if (inputs.empty()) fail<OptionError>("no input was named");
  const bool for_one_rank = options.max_tokens || options.phrases || !options.stemmer.empty();
  // A record that two ranks shared would count twice.
  if (options.min_docs && comm.size() > 1) split = Split::kBetweenRecords;
  if (std::ranges::any_of(inputs, names_rank)) {
    if (for_one_rank && comm.size() > 1) {
      fail<OptionError>("--{} needs an input that all ranks see, without {}",
                        options.phrases      ? "phrases"
                        : options.max_tokens ? "max-tokens"
                                             : "stemmer",
                        kRankField);
    }
    return part_of(own_numbered(inputs, comm), options, split);
  }
  InputPart part = part_of(inputs, options, split);
  if (comm.size() == 1) return part;
  if (!comm.is_root()) part.warnings = {};
  auto sizes = for_one_rank ? std::vector<std::uint64_t>() : agreed_sizes(part.files, comm);
  if (sizes.empty()) return comm.is_root() ? part : InputPart();

  // An empty file may be a record, so some rank must have it.
  for (std::uint64_t& size : sizes) size = std::max<std::uint64_t>(size, 1);
  part.files = own_files(std::move(part.files), sizes, options.encoding, comm);
  return part;
}

InputPart divide_tables(std::span<const Path> inputs, const std::string& encoding,
                        const Communicator& comm) {
  const InputOptions options = {.input_format = InputFormat::kCsv, .encoding = encoding};
  return divide_input(inputs, TextOptions{options}, Split::kBetweenRecords, comm);
}

}  // namespace firth
