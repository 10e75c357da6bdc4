#include "firth/model.h"

#include <algorithm>
#include <cmath>

#include "base/progress.h"
#include "eval/analogies.h"
#include "eval/labels.h"
#include "eval/pairs.h"
#include "kinds/key_predictions.h"
#include "kinds/list.h"
#include "kinds/tokenize.h"
#include "model/internals.h"
#include "model/key_names.h"
#include "model/topic_tables.h"
#include "model/word_vectors.h"
#include "search/searcher.h"
#include "search/spelling.h"

namespace firth {
namespace {

std::size_t checked_id(const ModelFile& file, std::size_t id) {
  if (id >= file.size()) fail<KeyError>("there is no key number {} among {}", id, file.size());
  return id;
}

Id id_of(const ModelFile& file, std::string_view key) {
  const auto id = file.find_typed(key);
  if (!id) fail<KeyError>("{} is not among the model's {} keys", excerpt(key), file.size());
  return *id;
}

void add_key(const ModelFile& file, std::string_view key, float sign, Question& question) {
  if (const auto id = file.find_typed(key)) {
    (sign > 0 ? question.plus : question.minus).push_back(*id);
  } else if (const auto vector = find_vector(file, key)) {
    question.add_unit(*vector, sign);
  } else if (has_subwords(file)) {
    fail<KeyError>("{} is not among the model's {} keys, and shares no n-gram with them",
                   excerpt(key), file.size());
  } else {
    fail<KeyError>("{} is not among the model's {} keys{}", excerpt(key), file.size(),
                   advice_for_missing(file, key));
  }
}

}  // namespace

Model::Model(const Path& path) : file_(open_model(path)) {}

const std::string& Model::kind() const { return file_->kind(); }
const Account& Model::account() const { return file_->account(); }
std::size_t Model::size() const { return file_->size(); }
std::string_view Model::key(std::size_t id) const { return file_->key(checked_id(*file_, id)); }
std::uint64_t Model::count(std::size_t id) const { return file_->count(checked_id(*file_, id)); }
std::optional<std::size_t> Model::find(std::string_view key) const {
  return file_->find_typed(key);
}
void Model::verify() const { file_->bytes(); }
void Model::save(const Path& path) const { copy_model(*file_, path); }

void Model::export_to(const Path& path, std::string_view format, const ExportOptions& options,
                      const Monitor& monitor) const {
  check_distinct(path, file_->name());
  if (!has_topics(*file_)) refuse_inputs(options);
  const ProgressReporter reporter(monitor, Progress::Stage::kWriting);
  kind_of(*file_).export_model(*file_, path, format, options, reporter.monitor());
}

Account Model::infer_to(const std::vector<Path>& inputs, const Path& output,
                        const InferOptions& options, const Monitor& monitor) const {
  return infer_table(*file_, inputs, output, options, monitor);
}

Account Model::recommend_to(const std::vector<Path>& inputs, const Path& output,
                            const RecommendOptions& options, const Monitor& monitor) const {
  return write_recommendations({*file_, inputs, options, monitor}, output);
}

Account Model::predict_to(const std::vector<Path>& inputs, const Path& output,
                          const PredictOptions& options, const Monitor& monitor) const {
  check_distinct(output, file_->name());
  for (const Path& input : files_named(inputs)) check_distinct(output, input);
  check_distinct(output, options.labels);
  check_prediction(*file_, inputs, options);
  const ProgressReporter reporter(monitor, Progress::Stage::kInferring);
  return kind_of(*file_).predict(*file_, inputs, output, options, reporter.monitor());
}

std::vector<std::string> Model::tokenize(std::string_view text) const {
  return tokenize_text(*file_, text);
}

Account Model::tokenize_to(const std::vector<Path>& inputs, const Path& output,
                           const InferOptions& options, const Monitor& monitor) const {
  const ProgressReporter reporter(monitor, Progress::Stage::kReading);
  return write_tokens(*file_, inputs, output, options, reporter.monitor());
}

VectorModel::VectorModel(Model model) : Model(std::move(model)) { vector_table(file_of(*this)); }

std::size_t VectorModel::dim() const { return vector_table(file_of(*this)).width(); }
std::span<const float> VectorModel::vectors() const { return vector_table(file_of(*this)).all(); }

std::span<const float> VectorModel::operator[](std::string_view key) const {
  return vector_table(file_of(*this)).row(id_of(file_of(*this), key));
}

bool VectorModel::has_subwords() const { return firth::has_subwords(file_of(*this)); }

std::vector<float> VectorModel::vector(std::string_view word) const {
  if (has_subwords() && !find(word)) return subword_vector(file_of(*this), word);
  const std::span<const float> row = (*this)[word];
  return {row.begin(), row.end()};
}

std::vector<float> VectorModel::infer(std::string_view text, std::int64_t seed) const {
  const ModelFile& file = file_of(*this);
  const InferOptions options{.seed = seed, .threads = 1};
  return infer_text(text, *kind_of(file).make_inferrer(file, options));
}

bool VectorModel::is_trained(std::size_t id) const {
  return trained_flags(file_of(*this))[checked_id(file_of(*this), id)] != 0;
}

std::string_view VectorModel::name(std::size_t id) const {
  return key_name(file_of(*this), checked_id(file_of(*this), id));
}

std::vector<Neighbour> VectorModel::similar(std::string_view key, std::size_t top) const {
  const Query query{.plus = {std::string(key)}};
  const auto most = static_cast<std::int64_t>(std::min(top, size()));
  return top == 0 ? std::vector<Neighbour>() : similar(std::span(&query, 1), {.top = most}).front();
}

std::vector<std::vector<Neighbour>> VectorModel::similar(std::span<const Query> queries,
                                                         const SearchOptions& options,
                                                         const Monitor& monitor) const {
  std::vector<Question> questions;
  for (const Query& query : queries) {
    if (query.plus.empty() && query.minus.empty() && query.vector.empty())
      fail<OptionError>("a query needs at least one key");
    if (!query.vector.empty() &&
        (query.vector.size() != dim() ||
         !std::ranges::all_of(query.vector, [](float value) { return std::isfinite(value); })))
      fail<OptionError>("a query's vector must be {} finite numbers", dim());
    Question& question = questions.emplace_back();
    if (!query.vector.empty()) question.add_unit(query.vector, 1);
    for (const std::string& key : query.plus) add_key(file_of(*this), key, 1, question);
    for (const std::string& key : query.minus) add_key(file_of(*this), key, -1, question);
  }
  const ProgressReporter reporter(monitor, Progress::Stage::kSearching);
  const Search search(file_of(*this), options, monitor);
  std::vector<std::vector<Neighbour>> answers;
  Searcher searcher(file_of(*this), {}, search, questions.size());
  for (std::size_t first = 0; first < questions.size(); first += searcher.batch()) {
    const std::size_t count = std::min(searcher.batch(), questions.size() - first);
    for (const auto& matches : searcher.find(std::span(questions).subspan(first, count))) {
      auto& neighbours = answers.emplace_back();
      for (const Match& match : matches)
        neighbours.push_back({std::string(key(match.id)), match.score});
    }
  }
  return answers;
}

std::vector<Neighbour> VectorModel::recommend(const RecommendOptions& options,
                                              const Monitor& monitor) const {
  const std::vector<Path> no_inputs;
  const RecommendRequest request(file_of(*this), no_inputs, options, monitor);
  if (!request.is_for_one_list()) fail<OptionError>("one list needs --user, --basket or both");
  std::vector<Neighbour> best;
  kind_of(request.model).recommend(request, [&](std::string_view, std::span<const Match> list) {
    for (const Match& match : list) best.push_back({std::string(key(match.id)), match.score});
  });
  return best;
}

std::map<std::string, double> VectorModel::score_events(const std::vector<Path>& events,
                                                        const RecommendOptions& options,
                                                        const Monitor& monitor) const {
  return kind_of(file_of(*this)).score_events({file_of(*this), events, options, monitor});
}

AnalogyScores VectorModel::score_analogies(const Path& questions, std::size_t max_vocab,
                                           std::optional<std::int64_t> threads,
                                           const Monitor& monitor) const {
  const ProgressReporter reporter(monitor, Progress::Stage::kScoring);
  return firth::score_analogies(file_of(*this), questions, max_vocab, checked_threads(threads),
                                monitor);
}

PairScore VectorModel::score_pairs(const Path& pairs, const Monitor& monitor) const {
  return firth::score_pairs(file_of(*this), pairs, monitor);
}

LabelScore VectorModel::score_labels(const Path& labels, std::optional<std::int64_t> threads,
                                     const Monitor& monitor) const {
  const ProgressReporter reporter(monitor, Progress::Stage::kScoring);
  return firth::score_labels(file_of(*this), read_labels(file_of(*this), labels, monitor),
                             checked_threads(threads));
}

}  // namespace firth
