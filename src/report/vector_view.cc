#include <algorithm>
#include <cmath>
#include <numeric>

#include "json/json.h"
#include "model/key_names.h"
#include "model/vector_tables.h"
#include "report/groups.h"
#include "report/layout.h"
#include "report/page.h"
#include "report/views.h"

namespace firth {
namespace {

// With the lengths of their texts, these keep the view within `kMostViewBytes`.
constexpr std::size_t kMostKeys = 2000;
constexpr std::size_t kShownNeighbours = 10;

// The most frequent keys; for documents, which are not in order of frequency, an even sample.
std::vector<Id> keys_to_show(const ModelFile& model) {
  const auto trained = trained_flags(model).all();
  std::vector<Id> all;
  for (Id id = 0; id < model.size(); ++id) {
    if (trained[id] != 0) all.push_back(id);
  }
  std::vector<Id> shown(std::min(kMostKeys, all.size()));
  for (std::size_t i = 0; i < shown.size(); ++i)
    shown[i] = all[model.keys_are_documents() ? i * all.size() / shown.size() : i];
  return shown;
}

std::string key_label(const ModelFile& model, Id id) {
  const std::string_view name = key_name(model, id);
  return clipped_name(name.empty() ? std::string(model.key(id))
                                   : fmt::format("{} ({})", name, model.key(id)));
}

// For the search: the keys that the map lacks, as far as they fit. After each come its nearest
// points, each with the cosine in hundredths.
Json other_keys(const ModelFile& model, std::span<const Id> shown, std::size_t bytes,
                std::size_t threads) {
  constexpr std::size_t kBatch = 4096;
  constexpr std::size_t kBytesPerKey = 16;
  constexpr std::size_t kBytesPerNeighbour = 8;
  const std::size_t room = (kMostViewBytes - std::min(kMostViewBytes, bytes)) / (model.size() + 1);
  const std::size_t top = std::clamp<std::size_t>(
      (room - std::min(room, kBytesPerKey)) / kBytesPerNeighbour, 1, kShownNeighbours / 2);
  const auto trained = trained_flags(model).all();
  Json others = Json::array();
  for (Id next = 0; next < model.size() && bytes < kMostViewBytes;) {
    std::vector<Question> batch;
    for (; next < model.size() && batch.size() < kBatch; ++next) {
      if (trained[next] != 0 && !std::ranges::binary_search(shown, next))
        batch.push_back({.plus = {next}});
    }
    if (batch.empty()) break;
    const auto found = find_neighbours(model, batch, top, {shown.size(), shown}, threads);
    for (std::size_t i = 0; i < batch.size() && bytes < kMostViewBytes; ++i) {
      Json entry = Json::array({key_label(model, batch[i].plus[0])});
      for (const auto [id, score] : found[i])
        entry.insert(entry.end(), {std::ranges::lower_bound(shown, id) - shown.begin(),
                                   std::lround(100 * score)});
      bytes += page_json(others.emplace_back(std::move(entry))).size() + 1;
    }
  }
  return others;
}

// Each key goes by its first label. Those that are commonest on the map are a group each.
Groups label_groups(const Labelled& labelled, std::span<const Id> shown) {
  constexpr std::size_t kMostColours = 20;
  if (labelled.of_key.empty() || shown.empty()) return {};
  std::vector<std::size_t> sizes(labelled.names.size());
  for (const Id key : shown) {
    if (labelled.of_key.contains(key)) ++sizes[labelled.of_key.at(key).front()];
  }
  std::vector<Id> labels(sizes.size());
  std::iota(labels.begin(), labels.end(), 0);
  std::ranges::stable_sort(labels, std::greater(), [&](Id label) { return sizes[label]; });
  labels.resize(std::min(kMostColours, sizes.size() - std::ranges::count(sizes, 0)));

  Groups groups{.of_document = std::vector<Id>(shown.back() + 1)};
  KeyTable names;
  for (const Id label : labels) names.add(labelled.names[label]);
  for (const Id key : shown) {
    const auto own = labelled.of_key.find(key);
    groups.of_document[key] = own == labelled.of_key.end()
                                  ? names.add("(none)")
                                  : names.add(std::ranges::count(labels, own->second.front()) > 0
                                                  ? labelled.names[own->second.front()]
                                                  : "(other)");
  }
  for (std::size_t group = 0; group < names.size(); ++group)
    groups.names.emplace_back(names[group]);
  return groups;
}

}  // namespace

Json vector_view(const ModelFile& model, const RecordReader& read, const Labelled& labelled,
                 std::size_t threads) {
  const std::vector<Id> shown = keys_to_show(model);
  const Records records = read(std::vector<std::size_t>(shown.begin(), shown.end()));
  const Groups groups =
      records.groups.value_of.empty() ? label_groups(labelled, shown) : make_groups(records.groups);
  const auto point_of = [&](Id id) -> std::int64_t {
    const auto found = std::ranges::lower_bound(shown, id);
    return found != shown.end() && *found == id ? found - shown.begin() : -1;
  };

  std::vector<Question> questions;
  questions.reserve(shown.size());
  for (const Id id : shown) questions.push_back({.plus = {id}});
  const auto among_all =
      find_neighbours(model, questions, kShownNeighbours, {model.size()}, threads);
  auto on_map =
      find_neighbours(model, questions, kLayoutNeighbours, {shown.size(), shown}, threads);
  for (auto& matches : on_map) {
    for (Match& match : matches) match.id = static_cast<Id>(point_of(match.id));
  }
  const auto places = lay_out(on_map);

  Json points = Json::array();
  for (std::size_t i = 0; i < shown.size(); ++i) {
    Json point = {{"key", key_label(model, shown[i])},
                  {"count", model.count(shown[i])},
                  {"x", rounded(places[i][0])},
                  {"y", rounded(places[i][1])},
                  {"near", Json::array()},
                  {"near_on_map", Json::array()}};
    for (const auto [id, score] : among_all[i])
      point["near"].push_back({key_label(model, id), rounded(score), point_of(id)});
    for (std::size_t n = 0; n < std::min(kShownNeighbours, on_map[i].size()); ++n)
      point["near_on_map"].push_back({on_map[i][n].id, rounded(on_map[i][n].score)});
    if (!records.texts.empty()) point["text"] = clipped(records.texts.at(shown[i]), 500);
    if (!groups.names.empty()) point["group"] = groups.of_document[shown[i]];
    points.push_back(std::move(point));
  }
  Json view = {{"dim", vector_table(model).width()}, {"points", std::move(points)}};
  for (const std::string& name : groups.names)
    view["groups"].push_back({{"name", clipped_name(name, 400)}});
  view["ordered"] = groups.ordered();
  view["others"] = other_keys(model, shown, page_json(view).size(), threads);
  return view;
}

}  // namespace firth
