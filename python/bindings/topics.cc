#include "firth/topics.h"

#include "api/internals.h"
#include "base/interruption.h"
#include "bindings.h"
#include "json/json.h"
#include "json/result_json.h"
#include "model/topic_tables.h"
#include "watch.h"

namespace firth::python {
namespace {

// The rows that `row` gives for each index below `rows`, as one flat array.
template <class Row>
nb::object stacked(std::size_t rows, std::size_t width, nb::handle listener, const Row& row) {
  return to_array(Watch(listener)([&](const Monitor&) {
    std::vector<float> values;
    values.reserve(rows * width);
    for (std::size_t i = 0; i < rows; ++i) {
      Interruption::point();
      for (const double value : row(i)) values.push_back(static_cast<float>(value));
    }
    return values;
  }));
}

nb::object doc_topics(const TopicModel& model, nb::handle listener) {
  const TopicTables tables(file_of(model));
  return stacked(tables.document_count(), tables.topics(), listener,
                 [&](std::size_t document) { return tables.proportions(document); });
}

nb::object topic_words(const TopicModel& model, nb::handle listener) {
  const TopicTables tables(file_of(model));
  const auto words = tables.words_by_topic();
  return stacked(tables.topics(), model.size(), listener,
                 [&](std::size_t topic) { return tables.word_probabilities(topic, words[topic]); });
}

nb::tuple documents_of(const TopicModel& model) {
  const TopicTables tables(file_of(model));
  nb::list ids;
  std::vector<std::uint8_t> empty;
  for (std::size_t document = 0; document < tables.document_count(); ++document) {
    ids.append(to_text(tables.document_id(document)));
    empty.push_back(tables.assignments(document).empty() ? 1 : 0);
  }
  return nb::make_tuple(ids, to_array(std::move(empty)));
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
  return to_object(topic_scores_json(scores, !paths.empty()));
}

}  // namespace

void bind_topics(nb::module_& module) {
  nb::class_<TopicModel, Model>(module, "TopicModel")
      .def(nb::init<Model>())
      .def_prop_ro("beta", &TopicModel::beta)
      .def("alpha", [](const TopicModel& model) { return to_view(model.alpha(), nb::find(model)); })
      .def("totals",
           [](const TopicModel& model) {
             return to_view(TopicTables(file_of(model)).totals(), nb::find(model));
           })
      .def("doc_topics", doc_topics)
      .def("topic_words", topic_words)
      .def("documents", documents_of)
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
