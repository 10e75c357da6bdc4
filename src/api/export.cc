#include <map>

#include "firth/model.h"
#include "model/topic_export.h"
#include "model/vector_tables.h"
#include "model/word2vec_export.h"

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
  if (format != "word2vec" && format != "word2vec-binary") {
    fail<OptionError>(
        "--format for vectors must be word2vec, word2vec-binary or neighbours, not {}",
        excerpt(format));
  }
  const std::string name(table);
  if (name != kVectorsTensor && name != kOutputTensor && name != kWordsTensor) {
    fail<OptionError>("--table must be vectors, output or words, not {}", excerpt(table));
  }
  if (name == kWordsTensor && file.kind() != kDocsKind)
    fail<OptionError>("--table words is for models of docs; leave it out");
  export_word2vec(keys_of_table(file, name), vector_table(file, name), format != "word2vec", path);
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
