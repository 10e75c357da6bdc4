#include <map>

#include "firth/model.h"
#include "model/topic_export.h"
#include "model/vector_export.h"
#include "model/vector_tables.h"

namespace firth {
namespace {

void export_topics(const ModelFile& file, const Path& path, std::string_view format,
                   std::string_view table) {
  static const std::map<std::string_view, void (*)(const TopicTables&, Output&)> kWriters = {
      {"assignments", export_assignments},
      {"doc-topics", export_doc_topics},
      {"mallet-state", export_mallet_state},
      {"pyldavis", export_pyldavis},
      {"topic-words", export_topic_words}};
  if (!kWriters.contains(format)) {
    fail<OptionError>(
        "--format for topics must be doc-topics, topic-words, assignments, mallet-state or "
        "pyldavis, not {}",
        excerpt(format));
  }
  if (table != kVectorsTensor) fail<OptionError>("--table is for models of vectors");
  Output output(path, Packing::kByName);
  kWriters.at(format)(TopicTables(file), output);
  output.commit();
}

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
        "--format for vectors must be word2vec, word2vec-binary, glove, npy, projector or "
        "neighbours, not {}",
        excerpt(format));
  }
  check_distinct(key_file_of(path, format), file.name());
  const std::string name(table);
  if (name != kVectorsTensor && name != kOutputTensor && name != kWordsTensor) {
    fail<OptionError>("--table must be vectors, output or words, not {}", excerpt(table));
  }
  if (name == kWordsTensor && file.kind() != kDocsKind)
    fail<OptionError>("--table words is for models of docs; leave it out");
  kWriters.at(format)({keys_of_table(file, name), vector_table(file, name)}, path);
}

}  // namespace

void Model::export_to(const Path& path, std::string_view format, std::string_view table) const {
  check_distinct(path, file().name());
  if (format == "neighbours" && kind() != kTopicsKind) {
    if (table != kVectorsTensor)
      fail<OptionError>("neighbours are of the main vectors; leave --table out");
    VectorModel(*this).export_neighbours(path);
    return;
  }
  (kind() == kTopicsKind ? export_topics : export_vectors)(file(), path, format, table);
}

}  // namespace firth
