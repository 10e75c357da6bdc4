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
    fail<OptionError>("--format for vectors must be word2vec or word2vec-binary, not {}",
                      excerpt(format));
  }
  if (table != kVectorsTensor && table != kOutputTensor) {
    fail<OptionError>("--table must be vectors or output, not {}", excerpt(table));
  }
  export_word2vec(file, vector_table(file, std::string(table)), format != "word2vec", path);
}

}  // namespace

void Model::export_to(const Path& path, std::string_view format, std::string_view table) const {
  check_distinct(path, file().name());
  (kind() == kTopicsKind ? export_topics : export_vectors)(file(), path, format, table);
}

}  // namespace firth
