// Targets for the readers of models: Firth's own files, word2vec's and fastText's.

#include <array>
#include <cstring>
#include <fstream>

#include "base/hash.h"
#include "firth/firth.h"
#include "model/fasttext_format.h"
#include "model/tensor.h"
#include "samples.h"
#include "targets.h"

namespace firth {
namespace {

void parse_vectors(const Path& file, unsigned /*mode*/) { import_vectors(file).verify(); }

void parse_fasttext(const Path& file, unsigned /*mode*/) {
  const VectorModel model = import_vectors(file);
  model.verify();
  model.infer("oak ëlm");
}

// With subwords and without.
std::vector<std::string> fasttext_seeds() {
  std::vector<std::string> seeds;
  for (const std::int32_t buckets : {3, 0}) {
    std::string file;
    const auto put = [&](const auto& value) { file += bytes_of(std::span(&value, 1)); };
    put(FasttextHeader{
        .dim = 2, .buckets = buckets, .min_n = 2, .max_n = 3, .entries = 2, .words = 2});
    for (const std::string_view word : {"</s>", "oäk"}) {
      (file += word) += '\0';
      put(std::int64_t{7});
      put('\0');
    }
    for (const std::int64_t rows : {2 + buckets, 2}) {
      put(FasttextMatrix{0, rows, 2});
      for (int i = 0; i < 2 * rows; ++i) put(static_cast<float>(i));
    }
    seeds.push_back(seed_of(0, file));
  }
  return seeds;
}

void use_classifier(const Classifier& model) {
  const std::array<std::string_view, 2> texts = {"oak ëlm oak", ""};
  model.predict(texts, {.top = 2, .threads = 1});
  model.infer(texts[0]);
}

void parse_fasttext_classifier(const Path& file, unsigned /*mode*/) {
  use_classifier(Classifier(file));
}

// A .bin for each loss, and a pruned .ftz with norms.
std::vector<std::string> fasttext_classifier_seeds() {
  std::vector<std::string> seeds;
  for (std::int32_t loss = 1; loss <= 4; ++loss) {
    std::string file;
    const auto put = [&](const auto&... values) {
      ((file += bytes_of(std::span(&values, 1))), ...);
    };
    const bool quantised = loss == FasttextHeader::kNegativeSampling;
    put(FasttextHeader{.dim = 2,
                       .word_ngrams = 2,
                       .loss = loss,
                       .model = FasttextHeader::kSupervised,
                       .buckets = 3,
                       .min_n = 2,
                       .max_n = 3,
                       .entries = 3,
                       .words = 1,
                       .labels = 2,
                       .kept_buckets = quantised ? 1 : -1});
    for (const std::string_view entry : {"oak", "__label__a", "__label__b"}) {
      (file += entry) += '\0';
      put(std::int64_t{7}, entry != "oak");
    }
    if (quantised) {
      put(2, 0, true, true, std::int64_t{2}, std::int64_t{2}, 2, '\1', '\2', 2, 1, 2, 2,
          std::array<float, 512>{1, 2, 3, 4, 5});
      put('\0', '\1', 1, 1, 1, 1, std::array<float, 256>{1, 2});
    } else {
      put(FasttextMatrix{0, 4, 2}, std::array<float, 8>{1, 2, 3, 4, 5});
    }
    put(FasttextMatrix{0, 2, 2}, std::array<float, 4>{1, -1, 2});
    seeds.push_back(seed_of(0, file));
  }
  return seeds;
}

// Otherwise no change would get past them. Files this small have one chunk.
void repair_checksums(const Path& file) {
  std::string bytes = bytes_in_file(file);
  std::uint64_t header = 0;
  if (bytes.size() < 24) return;
  std::memcpy(&header, bytes.data(), 8);
  if (header > bytes.size() - 24) return;
  const std::string_view all = bytes;
  const std::array sums = {hash(all.substr(0, 8 + header)),
                           hash(all.substr(8 + header, all.size() - 24 - header))};
  std::memcpy(&bytes[bytes.size() - 16], sums.data(), 16);
  std::ofstream(file) << bytes;
}

void use_topics(const TopicModel& model) {
  model.summarize();
  model.infer("oak elm cod");
  for (const char* format :
       {"doc-topics", "topic-words", "assignments", "mallet-state", "pyldavis"})
    model.export_to("/dev/null", format);
  model.score({}, {.threads = 1});
}

void use_vectors(const VectorModel& model) {
  model.export_to("/dev/null", "neighbours", {.neighbours = {.threads = 1}});
  if (model.size() > 0) model.find(model.key(0));
  if (model.kind() == "items" && model.account().events.contains("baskets"))
    model.recommend_to({}, "/dev/null", {{.threads = 1}, true});
  if (model.kind() == "graph" && model.account().graph.contains("new_edges")) {
    model.recommend_to({}, "/dev/null", {{.threads = 1}});
    model.infer_to({"/dev/null"}, "/dev/null");
  }
  if (model.kind() == "docs") DocModel(model).infer("oak elm cod");
  if (model.kind() != "items") model.export_to("/dev/null", "word2vec");  // Its seed has "red fox".
}

void parse_model(const Path& file, unsigned mode) {
  repair_checksums(file);
  if (mode % 2 == 0) {
    const Model model(file);
    if (mode % 8 == 2) model.report("/dev/null", {}, {.threads = 1});
    if (model.kind() == "classifier") {
      use_classifier(Classifier(model));
      return;
    }
    model.kind() == "topics" ? use_topics(TopicModel(model)) : use_vectors(VectorModel(model));
    return;
  }
  const Path folder = file.parent_path();
  for (const auto& sample : std::filesystem::recursive_directory_iterator(FIRTH_TEST_DATA)) {
    if (sample.path().extension() == ".ids")
      copy(sample, folder, std::filesystem::copy_options::skip_existing);
  }
  // A stored path must not choose where this writes.
  const RunOptions run{
      .output = folder / "model", .threads = 1, .checkpoint = folder / "next", .scratch = folder};
  resume(file, run, {.on_progress = [calls = 0](const Progress&) mutable { return ++calls < 3; }});
}

std::vector<std::string> model_seeds() {
  std::vector<std::string> seeds;
  for (const std::string kind : {"words", "docs", "graph", "items", "topics"}) {
    seeds.push_back(seed_of(0, bytes_in_file(kSampleModels / (kind + ".firth"))));
    seeds.push_back(seed_of(1, bytes_in_file(kSampleModels / (kind + ".firth.checkpoint"))));
  }
  seeds.push_back(seed_of(0, bytes_in_file(kSampleRecommender)));
  seeds.push_back(seed_of(1, bytes_in_file(kSampleRecommender.string() + ".checkpoint")));
  seeds.push_back(seed_of(0, bytes_in_file(kSampleUpdate)));
  seeds.push_back(seed_of(1, bytes_in_file(kSampleUpdate.string() + ".checkpoint")));
  seeds.push_back(seed_of(0, bytes_in_file(kNewerModels / "classifier.firth")));
  seeds.push_back(seed_of(1, bytes_in_file(kNewerModels / "classifier.firth.checkpoint")));
  return seeds;
}

}  // namespace

std::vector<FuzzTarget> model_targets() {
  using std::string_view_literals::operator""sv;
  return {
      {"vectors",
       parse_vectors,
       {seed_of(0, "2 2\noak 1 -2e-3 \nelm 3 4 \n"), seed_of(0, "oak 1 2\n. . 3 4\n"),
        seed_of(0, "1 1\noak \0\0\x80\x3F\n"sv)}},
      {"fasttext", parse_fasttext, fasttext_seeds()},
      {"fasttext-classifier", parse_fasttext_classifier, fasttext_classifier_seeds()},
      {"model", parse_model, model_seeds()},
  };
}

}  // namespace firth
