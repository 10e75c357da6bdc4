#include "formats/input_files.h"

#include <algorithm>
#include <array>
#include <map>

#include "formats/parquet_records.h"
#include "io/file.h"
#include "io/lent_file.h"

namespace firth {
namespace {

// What Spark, Dask, macOS and Windows leave among the data.
constexpr auto kNotData = std::to_array<std::string_view>(
    {"_SUCCESS", "_metadata", "_common_metadata", "__MACOSX", "desktop.ini"});

void list_folder(const Path& folder, std::vector<Path>& files, InputWarnings& warnings) {
  std::error_code error;
  const std::filesystem::directory_iterator listing(folder, error);
  if (error) fail<FileError>("cannot read {}: {}", folder.string(), error.message());
  std::vector entries(begin(listing), end(listing));
  std::ranges::sort(entries);
  if (exists(folder / "_delta_log", error)) {
    fail<DataError>("{} is a Delta table, whose files also hold deleted rows; export it as Parquet",
                    folder.string());
  }
  for (const std::filesystem::directory_entry& entry : entries) {
    const std::string name = entry.path().filename();
    if (name.starts_with('.') || std::ranges::count(kNotData, name) > 0 ||
        name.find(".firth") != std::string::npos) {
      warnings.note("hidden or not data, and left out", entry.path().string());
    } else if (entry.is_regular_file(error)) {
      files.push_back(entry.path());
    } else if (entry.is_directory(error) && !entry.is_symlink(error)) {
      list_folder(entry.path(), files, warnings);
    } else {
      warnings.note("not an ordinary file or folder, and left out", entry.path().string());
    }
  }
}

InputFile describe_file(const Path& path, bool in_folder, const InputOptions& options) {
  const Storage storage = LentFile::has_records(path) ? Storage::kMemory
                          : is_parquet(path)          ? Storage::kParquet
                                                      : Storage::kText;
  if (storage != Storage::kText) return {path, InputFormat::kCsv, in_folder, storage};
  const bool is_table = !options.text_column.empty() || !options.id_column.empty() ||
                        !options.label_column.empty() || !options.separator.empty() ||
                        options.header || options.quoting;
  const InputFormat plain = in_folder ? InputFormat::kFiles : InputFormat::kLines;
  return {path,
          options.input_format.value_or(
              format_by_name(path).value_or(is_table ? InputFormat::kCsv : plain)),
          in_folder};
}

}  // namespace

std::optional<InputFormat> format_by_name(const Path& path) {
  using enum InputFormat;
  static const std::map<std::string, InputFormat> kTypes = {
      {"csv", kCsv},      {"tsv", kTsv},          {"json", kJsonl},      {"jsonl", kJsonl},
      {"ndjson", kJsonl}, {"mtx", kMatrixMarket}, {"mm", kMatrixMarket}, {"ldac", kLdaC},
      {"lda-c", kLdaC},   {"parquet", kCsv},      {"uci", kUci}};
  if (path.filename().string().starts_with("docword.")) return kUci;
  const auto found = kTypes.find(type_by_name(path));
  return found == kTypes.end() ? std::nullopt : std::optional(found->second);
}

std::vector<InputFile> list_files(std::span<const Path> inputs, const InputOptions& options,
                                  InputWarnings& warnings) {
  std::vector<InputFile> files;
  for (const Path& input : inputs) {
    if (std::error_code absent; is_standard_stream(input) || !is_directory(input, absent)) {
      files.push_back(describe_file(input, false, options));
      continue;
    }
    std::vector<Path> paths;
    list_folder(input, paths, warnings);
    if (paths.empty()) fail<DataError>("the folder {} has no files to read", input.string());
    const auto is_direct = [&](const Path& path) {
      return !path.lexically_relative(input).has_parent_path();
    };
    const bool is_top = inputs.size() > 1 && std::ranges::any_of(paths, is_direct);
    const std::string name = is_top ? weakly_canonical(input / ".").filename() : "";
    for (const Path& path : paths) {
      files.push_back(describe_file(path, true, options));
      files.back().top_folder =
          is_top || is_direct(path) ? name : path.lexically_relative(input).begin()->string();
    }
  }
  return files;
}

}  // namespace firth
