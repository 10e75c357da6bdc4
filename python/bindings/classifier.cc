#include "firth/classifier.h"

#include <deque>

#include "bindings.h"
#include "present/labels.h"
#include "watch.h"

namespace firth::python {
namespace {

nb::tuple to_arrays(LabelMatrix matrix) {
  return nb::make_tuple(to_array(std::move(matrix.labels)),
                        to_array(std::move(matrix.probabilities)), matrix.width);
}

// The texts are read where Python has them. A tuple cannot change while the lock is released.
nb::tuple label_texts(const Classifier& model, const nb::tuple& texts, const nb::dict& flags,
                      nb::handle listener) {
  std::vector<std::string_view> views;
  std::deque<std::string> escaped;
  views.reserve(texts.size());
  for (const nb::handle text : texts) {
    Py_ssize_t size = 0;
    if (const char* const bytes = PyUnicode_AsUTF8AndSize(text.ptr(), &size)) {
      views.emplace_back(bytes, size);
    } else {
      PyErr_Clear();
      views.emplace_back(escaped.emplace_back(to_bytes(text)));
    }
  }
  const auto options = to_options<PredictOptions>(flags);
  return to_arrays(Watch(listener)(
      [&](const Monitor& monitor) { return predict_texts(model, views, options, monitor); }));
}

}  // namespace

void bind_classifier(nb::module_& module) {
  nb::class_<Classifier, Model>(module, "Classifier")
      .def(nb::init<Model>())
      .def_prop_ro("dim", &Classifier::dim)
      .def("labels",
           [](const Classifier& model) {
             nb::list labels;
             for (std::size_t id = 0; id < model.labels(); ++id)
               labels.append(to_text(model.label(id)));
             return labels;
           })
      .def("predict_texts", label_texts)
      .def(
          "predict_inputs",
          [](const Classifier& model, const nb::list& paths, const nb::dict& flags,
             nb::handle listener) {
            return to_arrays(Watch(listener)(std::bind_front(
                predict_inputs, model, to_vector<Path>(paths), to_options<PredictOptions>(flags))));
          })
      .def("score", [](const Classifier& model, const nb::list& paths, const nb::dict& flags,
                       nb::handle listener) {
        auto options = to_options<PredictOptions>(flags);
        set_options(label_options(options), flags);
        return to_object(Watch(listener)(
            std::bind_front(&Classifier::score, &model, to_vector<Path>(paths), options)));
      });
}

}  // namespace firth::python
