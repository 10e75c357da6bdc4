#include "firth/topics.h"

#include <nanobind/stl/string.h>

#include "bindings.h"
#include "present/arrays.h"
#include "present/json.h"
#include "present/models.h"
#include "watch.h"

namespace firth::python {
namespace {

nb::object doc_topics(const TopicModel& model, nb::handle listener) {
  return to_array(Watch(listener)([&](const Monitor&) { return document_topics(model); }));
}

nb::object topic_words(const TopicModel& model, nb::handle listener) {
  return to_array(Watch(listener)([&](const Monitor&) { return topic_word_probabilities(model); }));
}

nb::tuple documents_of(const TopicModel& model) {
  DocumentRows documents = training_documents(model);
  return nb::make_tuple(to_list(documents.ids), to_array(std::move(documents.empty)));
}

nb::list summarize(const TopicModel& model, std::size_t top) {
  const auto pairs = [](const std::vector<TopicWord>& words) {
    nb::list all;
    for (const auto& [key, probability] : words)
      all.append(nb::make_tuple(to_text(key), probability));
    return all;
  };
  nb::list topics;
  for (const TopicSummary& topic : model.summarize(top))
    topics.append(nb::make_tuple(topic.share, pairs(topic.frequent), pairs(topic.distinctive)));
  return topics;
}

nb::object score_topics(const TopicModel& model, const nb::list& paths, const nb::dict& flags,
                        nb::handle listener) {
  const TopicScores scores = Watch(listener)(std::bind_front(
      &TopicModel::score, &model, to_vector<Path>(paths), to_options<InferOptions>(flags)));
  return to_object(named_scores_json(model, scores, !paths.empty()));
}

// `flags` are those of the report, and --top.
ExportOptions table_options(const nb::list& inputs, const nb::dict& flags) {
  const auto reading = to_options<ReportOptions>(flags);
  return {.neighbours = to_options<SearchOptions>(flags),
          .inputs = to_vector<Path>(inputs),
          .reading = static_cast<const InputOptions&>(reading),
          .by = reading.by};
}

nb::dict table_of_topics(const TopicModel& model, const std::string& format, const nb::list& inputs,
                         const nb::dict& flags, nb::handle listener) {
  ResultTable table =
      Watch(listener)(std::bind_front(exported_table, model, format, table_options(inputs, flags)));
  const auto convert = []<class T>(std::vector<T>& cells) -> nb::object {
    if constexpr (std::is_same_v<T, std::string>) {
      return to_list(cells);
    } else if constexpr (std::is_same_v<T, bool>) {
      return to_array(std::vector<std::uint8_t>(cells.begin(), cells.end())).attr("view")("bool");
    } else {
      return to_array(std::move(cells));
    }
  };
  nb::dict columns;
  for (auto& [name, cells] : table.columns()) columns[to_text(name)] = std::visit(convert, cells);
  return columns;
}

void export_of_topics(const TopicModel& model, nb::handle path, const std::string& format,
                      const nb::list& inputs, const nb::dict& flags, nb::handle listener) {
  Watch(listener).run(std::bind_front(&Model::export_to, &model, Path(to_bytes(path)), format,
                                      table_options(inputs, flags)));
}

nb::list matches_of(const TopicModel& model, const TopicModel& other, nb::handle listener) {
  nb::list all;
  for (const auto [topic, overlap, mutual] :
       Watch(listener)([&](const Monitor&) { return model.match(other); }))
    all.append(nb::make_tuple(topic, overlap, mutual));
  return all;
}

}  // namespace

void bind_topics(nb::module_& module) {
  nb::class_<TopicModel, Model>(module, "TopicModel")
      .def(nb::init<Model>())
      .def_prop_ro("beta", &TopicModel::beta)
      .def("alpha", [](const TopicModel& model) { return to_view(model.alpha(), nb::find(model)); })
      .def("totals",
           [](const TopicModel& model) { return to_view(topic_totals(model), nb::find(model)); })
      .def("doc_topics", doc_topics)
      .def("topic_words", topic_words)
      .def("documents", documents_of)
      .def("names", [](const TopicModel& model) { return to_list(model.names()); })
      .def("headings", [](const TopicModel& model) { return to_list(topic_headings(model)); })
      .def("named",
           [](const TopicModel& model, nb::handle path, nb::handle listener) {
             return Watch(listener)(std::bind_front(named_from, model, Path(to_bytes(path))));
           })
      .def("match", matches_of)
      .def("table", table_of_topics)
      .def("export_table", export_of_topics)
      .def("summarize", summarize)
      .def("score", score_topics)
      .def("infer_text", [](const TopicModel& model, nb::handle text, nb::handle listener) {
        const Proportions found = Watch(listener)(
            [&, bytes = to_bytes(text)](const Monitor&) { return model.infer(bytes); });
        return nb::make_tuple(
            to_array(std::vector<float>(found.of_topic.begin(), found.of_topic.end())),
            found.empty);
      });
}

}  // namespace firth::python
