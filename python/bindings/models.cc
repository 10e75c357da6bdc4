// What all kinds of model have.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include "bindings.h"
#include "firth/model.h"
#include "present/arrays.h"
#include "present/json.h"
#include "present/labels.h"
#include "watch.h"

namespace firth::python {
namespace {

nb::tuple infer_documents(const Model& model, const nb::list& paths, const nb::dict& flags,
                          nb::handle listener) {
  DocumentRows rows = Watch(listener)(
      std::bind_front(infer_all, model, to_vector<Path>(paths), to_options<InferOptions>(flags)));
  return nb::make_tuple(to_list(rows.ids), to_array(std::move(rows.empty)),
                        to_array(std::move(rows.values)));
}

// A function such as `Model::infer_to`, which writes a file and returns its account.
template <class Options>
auto streaming(Account (Model::*write)(const std::vector<Path>&, const Path&, const Options&,
                                       const Monitor&) const) {
  return [write](const Model& model, const nb::list& paths, nb::handle output,
                 const nb::dict& flags, nb::handle listener) {
    return to_object(
        Watch(listener)(std::bind_front(write, &model, to_vector<Path>(paths),
                                        Path(to_bytes(output)), to_options<Options>(flags))));
  };
}

}  // namespace

void bind_models(nb::module_& module) {
  nb::class_<Model>(module, "Model")
      .def("__init__",
           [](Model* self, nb::handle path) {
             const Interruption signals(
                 check_signals);  // Converting fastText's model can take a while.
             new (self) Model(Path(to_bytes(path)));
           })
      .def_prop_ro("kind", &Model::kind)
      .def_prop_ro("size", &Model::size)
      .def("account", [](const Model& model) { return to_object(model.account()); })
      .def("options", [](const Model& model) { return to_object(options_json(model)); })
      .def("info", [](const Model& model) { return to_object(info_json(model)); })
      .def_prop_ro("has_topics", [](const Model& model) { return has_topics(model); })
      .def_prop_ro("has_labels", [](const Model& model) { return has_labels(model); })
      .def_prop_ro("keys_are_documents", keys_are_documents)
      .def("keys", [](const Model& model,
                      const std::string& table) { return to_list(table_keys(model, table)); })
      .def("counts",
           [](const Model& model, const std::string& table) {
             return to_view(table_counts(model, table), nb::find(model));
           })
      .def("find", [](const Model& model, nb::handle key) { return model.find(to_bytes(key)); })
      .def("tokenize", [](const Model& model,
                          nb::handle text) { return to_list(model.tokenize(to_bytes(text))); })
      .def("to_bytes",
           [](const Model& model) {
             const std::string_view all = file_bytes(model);
             return nb::bytes(all.data(), all.size());
           })
      .def("verify",
           [](const Model& model, nb::handle listener) {
             Watch(listener).run([&](const Monitor&) { model.verify(); });
           })
      .def("save",
           [](const Model& model, nb::handle path, nb::handle listener) {
             Watch(listener).run([&, to = to_bytes(path)](const Monitor&) { model.save(to); });
           })
      .def("export",
           [](const Model& model, nb::handle path, const std::string& format,
              const std::string& table, const nb::dict& flags, nb::handle listener) {
             const ExportOptions options{table, to_options<SearchOptions>(flags),
                                         flags.contains("keys") ? to_bytes(flags["keys"]) : ""};
             Watch(listener).run(
                 std::bind_front(&Model::export_to, &model, Path(to_bytes(path)), format, options));
           })
      .def("report",
           [](const Model& model, nb::handle path, const nb::list& inputs, const nb::dict& flags,
              nb::handle listener) {
             return Watch(listener)(std::bind_front(report_html, model, Path(to_bytes(path)),
                                                    to_vector<Path>(inputs),
                                                    to_options<ReportOptions>(flags)));
           })
      .def("infer_to", streaming(&Model::infer_to))
      .def("predict_to", streaming(&Model::predict_to))
      .def("recommend_to", streaming(&Model::recommend_to))
      .def("tokenize_to", streaming(&Model::tokenize_to))
      .def("infer", infer_documents);
}

}  // namespace firth::python
