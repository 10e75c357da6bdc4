#include "model/vector_export.h"

#include "base/fail.h"
#include "base/progress.h"
#include "formats/csv_writer.h"
#include "text/word_breaker.h"

namespace firth {
namespace {

constexpr std::string_view kWhiteSpace = " \t\n\v\f\r";

void check_keys(const StoredKeys& keys, std::string_view enders, std::string_view remedy) {
  for (std::size_t id = 0; id < keys.size(); ++id) {
    if (keys[id].find_first_of(enders) == std::string_view::npos) continue;
    fail<DataError>("the key {} holds white space that ends a key in this format; {}",
                    excerpt(keys[id]), remedy);
  }
}

void export_keyed_rows(const KeyedVectors& table, const Path& path, bool header, bool binary) {
  const auto& [keys, vectors, name] = table;
  check_keys(keys, kWhiteSpace,
             advice("use --format npy, or join its parts with '_' in the input"));
  Output output(path, Compression::kByName);
  if (header) output.write(fmt::format("{} {}\n", keys.size(), vectors.width()));
  ProgressCounter progress(Progress::Stage::kWriting, keys.size());
  for (std::size_t id = 0; id < keys.size(); ++id) {
    progress.set(id);
    output.write(keys[id]);
    output.write(" ");
    binary ? output.write(bytes_of(vectors.row(id)))
           : output.write(numbers_text(vectors.row(id), ' '));
    output.write("\n");
  }
  output.commit();
}

// The projector skips a line of white space, which would shift all later labels.
std::string projector_label(std::string_view key) {
  return is_blank(key) ? fmt::format("'{}'", key) : tsv_id(key);
}

void commit_with_keys(Output& vectors, const StoredKeys& keys, const Path& key_file,
                      std::string_view header,
                      const std::function<std::string(std::size_t id)>& line) {
  Output list(key_file);
  list.write(header);
  for (std::size_t id = 0; id < keys.size(); ++id) list.write(line(id) + '\n');
  list.finish();
  vectors.commit();
  list.commit();
}

}  // namespace

void export_word2vec(const KeyedVectors& table, const Path& path) {
  export_keyed_rows(table, path, true, false);
}

void export_word2vec_binary(const KeyedVectors& table, const Path& path) {
  export_keyed_rows(table, path, true, true);
}

void export_glove(const KeyedVectors& table, const Path& path) {
  export_keyed_rows(table, path, false, false);
}

void export_npy(const KeyedVectors& table, const Path& path) {
  check_keys(table.keys, "\n\r", "use the model file itself");
  const Path key_file = key_file_of(path, "npy");
  constexpr std::size_t kLeadBytes = 10;  // The mark, version 1.0, and the header's length.
  std::string header =
      fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}), }}",
                  table.keys.size(), table.vectors.width());
  header.resize(round_up(kLeadBytes + header.size() + 1, 64) - kLeadBytes - 1, ' ');
  Output output(path, Compression::kByName);
  output.write(fmt::format("\x93NUMPY\x01{0}{1}{0}{2}\n", '\0',
                           static_cast<char>(header.size() + 1), header));
  output.write(bytes_of(table.vectors.all()));
  commit_with_keys(output, table.keys, key_file, "",
                   [&](std::size_t id) { return std::string(table.keys[id]); });
}

// The projector takes a file of one column to have no header.
void export_projector(const KeyedVectors& table, const Path& path) {
  check_keys(table.keys, "\t\n\r", "use the model file itself");
  const Path key_file = key_file_of(path, "projector");
  Output output(path, Compression::kByName);
  ProgressCounter progress(Progress::Stage::kWriting, table.keys.size());
  for (std::size_t id = 0; id < table.keys.size(); ++id) {
    progress.set(id);
    output.write(numbers_text(table.vectors.row(id), '\t'));
    output.write("\n");
  }
  const auto line = [&](std::size_t id) {
    if (!table.name) return projector_label(table.keys[id]);
    std::string name(table.name(id).empty() ? table.keys[id] : table.name(id));
    std::ranges::replace_if(name, [](char c) { return c == '\t' || c == '\n' || c == '\r'; }, ' ');
    return projector_label(name) + '\t' + projector_label(table.keys[id]);
  };
  commit_with_keys(output, table.keys, key_file, table.name ? "name\tkey\n" : "", line);
}

Path key_file_of(const Path& path, std::string_view format) {
  if (format != "npy" && format != "projector") return {};
  if (!is_replaceable(path))
    fail<OptionError>("--format {} writes two files, so -o must name a file", format);
  return without_compression(path).replace_extension(format == "npy" ? ".keys.txt"
                                                                     : ".metadata.tsv");
}

}  // namespace firth
