#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "bindings.h"
#include "firth/docs.h"
#include "present/arrays.h"
#include "present/json.h"
#include "watch.h"

namespace firth::python {
namespace {

using Threads = std::optional<std::int64_t>;

nb::list similar_keys(const VectorModel& model, const nb::list& plus, const nb::list& minus,
                      std::vector<float> vector, const nb::dict& flags, nb::handle listener) {
  const Query query{to_vector<std::string>(plus), to_vector<std::string>(minus), std::move(vector)};
  const auto options = to_options<SearchOptions>(flags);
  const auto answers = Watch(listener)(
      [&](const Monitor& monitor) { return model.similar({&query, 1}, options, monitor); });
  nb::list found;
  for (const auto& [key, score] : answers[0]) found.append(nb::make_tuple(to_text(key), score));
  return found;
}

nb::tuple neighbour_columns(const VectorModel& model, const nb::dict& flags, nb::handle listener) {
  NeighbourColumns all =
      Watch(listener)(std::bind_front(all_neighbours, model, to_options<SearchOptions>(flags)));
  return nb::make_tuple(to_array(std::move(all.keys)), to_array(std::move(all.ranks)),
                        to_array(std::move(all.neighbours)), to_array(std::move(all.scores)));
}

nb::tuple recommendation_columns(const VectorModel& model, const nb::list& paths,
                                 const nb::dict& flags, nb::handle listener) {
  RecommendationColumns all = Watch(listener)(std::bind_front(
      all_recommendations, model, to_vector<Path>(paths), to_options<RecommendOptions>(flags)));
  return nb::make_tuple(to_list(all.users), to_array(std::move(all.lengths)),
                        to_array(std::move(all.items)), to_array(std::move(all.scores)));
}

nb::tuple prediction_columns(const VectorModel& model, const nb::list& paths, const nb::dict& flags,
                             nb::handle listener) {
  PredictionColumns all = Watch(listener)(std::bind_front(
      all_key_predictions, model, to_vector<Path>(paths), to_options<PredictOptions>(flags)));
  return nb::make_tuple(to_list(all.keys), to_list(all.guesses),
                        to_array(std::move(all.probabilities)), to_array(std::move(all.ranks)));
}

nb::object score_on_events(const VectorModel& model, const nb::list& paths, const nb::dict& flags,
                           nb::handle listener) {
  return to_object(
      Watch(listener)(std::bind_front(&VectorModel::score_events, &model, to_vector<Path>(paths),
                                      to_options<RecommendOptions>(flags))));
}

nb::object score_by(const VectorModel& model, const std::string& test, nb::handle file,
                    std::size_t max_vocab, Threads threads, nb::handle listener) {
  const Path path = to_bytes(file);
  return to_object(Watch(listener)([&](const Monitor& monitor) -> Json {
    if (test == "analogies") return model.score_analogies(path, max_vocab, threads, monitor);
    if (test == "pairs") return model.score_pairs(path, monitor);
    return model.score_labels(path, threads, monitor);
  }));
}

nb::tuple align_to(const VectorModel& model, const VectorModel& target, nb::handle output,
                   std::int64_t top, std::int64_t max_vocab, nb::handle listener) {
  const Alignment result = Watch(listener)(
      std::bind_front(align, model, target, Path(to_bytes(output)), AlignOptions{top, max_vocab}));
  return nb::make_tuple(Model(result.model), to_object(alignment_json(result)));
}

}  // namespace

void bind_vectors(nb::module_& module) {
  nb::class_<VectorModel, Model>(module, "VectorModel")
      .def(nb::init<Model>())
      .def_prop_ro("dim", &VectorModel::dim)
      .def("table",
           [](const VectorModel& model, const std::string& name) {
             return to_view(table_rows(model, name), nb::find(model));
           })
      .def("row", [](const VectorModel& model,
                     nb::handle key) { return to_view(model[to_bytes(key)], nb::find(model)); })
      .def_prop_ro("has_subwords", &VectorModel::has_subwords)
      .def("vector", [](const VectorModel& model,
                        nb::handle word) { return to_array(model.vector(to_bytes(word))); })
      .def("infer_text",
           [](const VectorModel& model, nb::handle text, nb::handle listener) {
             return to_array(Watch(listener)(
                 [&, bytes = to_bytes(text)](const Monitor&) { return model.infer(bytes); }));
           })
      .def("align", align_to)
      .def("trained",
           [](const VectorModel& model) { return to_view(trained_rows(model), nb::find(model)); })
      .def("similar", similar_keys)
      .def("neighbours", neighbour_columns)
      .def("names", [](const VectorModel& model) { return to_list(all_key_names(model)); })
      .def("recommend", recommendation_columns)
      .def("predict", prediction_columns)
      .def("score_events", score_on_events)
      .def("score", score_by, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg());

  nb::class_<DocModel, VectorModel>(module, "DocModel")
      .def(nb::init<Model>())
      .def("infer_text", [](const DocModel& model, nb::handle text, nb::handle listener) {
        return to_array(Watch(listener)(
            [&, bytes = to_bytes(text)](const Monitor&) { return model.infer(bytes); }));
      });
}

}  // namespace firth::python
