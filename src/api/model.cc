#include "firth/model.h"

#include "api/settings.h"
#include "model/vector_tables.h"
#include "query/analogies.h"
#include "query/neighbours.h"
#include "query/pairs.h"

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

}  // namespace

Model::Model(const Path& path) : file_(open_model(path)) {}
Model::Model(std::shared_ptr<const ModelFile> file) : file_(std::move(file)) {}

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

VectorModel::VectorModel(Model model) : Model(std::move(model)) { vector_table(file()); }

std::size_t VectorModel::dim() const { return vector_table(file()).width(); }
std::span<const float> VectorModel::vectors() const { return vector_table(file()).all(); }

std::span<const float> VectorModel::operator[](std::string_view key) const {
  return vector_table(file()).row(id_of(file(), key));
}

bool VectorModel::is_trained(std::size_t id) const {
  return trained_flags(file())[checked_id(file(), id)] != 0;
}

std::vector<Neighbour> VectorModel::similar(std::string_view key, std::size_t top) const {
  const Query query{.plus = {std::string(key)}, .minus = {}};
  return similar(std::span(&query, 1), top).front();
}

std::vector<std::vector<Neighbour>> VectorModel::similar(
    std::span<const Query> queries, std::size_t top, std::optional<std::int64_t> threads) const {
  std::vector<Question> questions;
  for (const Query& query : queries) {
    if (query.plus.empty() && query.minus.empty())
      fail<OptionError>("a query needs at least one key");
    Question& question = questions.emplace_back();
    for (const std::string& key : query.plus) question.plus.push_back(id_of(file(), key));
    for (const std::string& key : query.minus) question.minus.push_back(id_of(file(), key));
  }
  std::vector<std::vector<Neighbour>> answers;
  for (const auto& matches :
       find_neighbours(file(), questions, top, size(), checked_threads(threads))) {
    auto& neighbours = answers.emplace_back();
    for (const Match& match : matches)
      neighbours.push_back({std::string(key(match.id)), match.score});
  }
  return answers;
}

AnalogyScores VectorModel::score_analogies(const Path& questions, std::size_t among,
                                           std::optional<std::int64_t> threads,
                                           const Monitor& monitor) const {
  return firth::score_analogies(file(), questions, among, checked_threads(threads), monitor);
}

PairScore VectorModel::score_pairs(const Path& pairs, const Monitor& monitor) const {
  return firth::score_pairs(file(), pairs, monitor);
}

}  // namespace firth
