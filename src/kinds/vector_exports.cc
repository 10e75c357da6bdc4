// The formats that every kind of embedding can be exported to.

#include <map>

#include "kinds/vector_kind.h"
#include "model/fasttext_export.h"
#include "model/key_names.h"
#include "model/vector_export.h"
#include "model/vector_tables.h"
#include "search/chosen_keys.h"
#include "search/neighbour_table.h"
#include "search/search.h"
#include "text/word_breaker.h"

namespace firth {
namespace {

void export_vectors(const ModelFile& file, const Path& path, std::string_view format,
                    std::string_view table) {
  static const std::map<std::string_view, void (*)(const KeyedVectors&, const Path&)> kWriters = {
      {"glove", export_glove},
      {"npy", export_npy},
      {"projector", export_projector},
      {"word2vec", export_word2vec},
      {"word2vec-binary", export_word2vec_binary}};
  if (!kWriters.contains(format)) {
    fail<OptionError>(
        "--format for vectors must be word2vec, word2vec-binary, glove, npy, projector, fasttext, "
        "floret or "
        "neighbours, not {}",
        excerpt(format));
  }
  check_distinct(key_file_of(path, format), file.name());
  const std::string name(table);
  if (name != kVectorsTensor && name != kOutputTensor && name != kWordsTensor) {
    fail<OptionError>("--table must be vectors, output or words, not {}", excerpt(table));
  }
  if (name == kWordsTensor && !file.keys_are_documents())
    fail<OptionError>("--table words is for models of docs; leave it out");
  KeyedVectors vectors = {keys_of_table(file, name), vector_table(file, name)};
  if (has_key_names(file)) vectors.name = std::bind_front(key_name, std::cref(file));
  kWriters.at(format)(vectors, path);
}

void export_neighbours(const ModelFile& file, const Path& path, const ExportOptions& options,
                       const Monitor& monitor) {
  if (options.table != kVectorsTensor)
    fail<OptionError>("neighbours are of the main vectors; leave --table out");
  check_distinct(path, options.neighbours.among);
  const Search search(file, options.neighbours, monitor);
  Output output(path, Compression::kByName);
  write_neighbours(file, search, output);
  output.commit();
}

void warn_of_losses(const ModelFile& file, const std::string& table, const Monitor& monitor) {
  const StoredKeys& keys = keys_of_table(file, table);
  if (const std::uint64_t untrained = file.account().untrained;
      untrained > 0 && &keys == &file.keys())
    warn(monitor, "{} untrained, which the format cannot flag",
         plural(untrained, "of the vectors is", "of the vectors are"));
  for (std::size_t id = 0; id < keys.size(); ++id) {
    if (is_utf8(keys[id])) continue;
    warn(monitor, "the key {} is not UTF-8; gensim will need unicode_errors='replace'",
         excerpt(keys[id]));
    break;
  }
}

}  // namespace

void VectorKind::export_model(const ModelFile& model, const Path& path, std::string_view format,
                              const ExportOptions& options, const Monitor& monitor) const {
  const bool whole = format == "fasttext" || format == "floret";
  const bool of_neighbours = format == "neighbours" || format == "neighbors";
  if (!options.keys.empty() && (whole || of_neighbours || options.table != kVectorsTensor))
    fail<OptionError>(
        "--keys chooses among the main vectors, for word2vec, word2vec-binary, glove, npy or "
        "projector");
  if (of_neighbours) {
    export_neighbours(model, path, options, monitor);
    return;
  }
  refuse_search_options(options);
  if (!options.keys.empty()) {
    for (const Path& written : {path, key_file_of(path, format)})
      check_distinct(written, options.keys);
    check_distinct(key_file_of(path, format), model.name());
    export_vectors(*model_of_listed_keys(model, options.keys, default_scratch(path), monitor), path,
                   format, options.table);
    return;
  }
  if (!whole) {
    export_vectors(model, path, format, options.table);
  } else if (options.table != kVectorsTensor) {
    fail<OptionError>("--format {} holds the whole model; leave --table out", format);
  } else {
    format == "floret" ? export_floret(model, path) : export_fasttext(model, path);
  }
  warn_of_losses(model, options.table, monitor);
}

}  // namespace firth
