#include "firth/topics.h"

#include "bindings.h"
#include "present/arrays.h"
#include "present/json.h"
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
  return to_object(topic_scores_json(scores, !paths.empty()));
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
