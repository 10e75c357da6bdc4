// What all kinds of model have, and inference, which two of them share.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include "api/infer.h"
#include "api/internals.h"
#include "api/report.h"
#include "bindings.h"
#include "firth/model.h"
#include "json/account_json.h"
#include "json/json.h"
#include "model/vector_tables.h"
#include "watch.h"

namespace firth::python {
namespace {

nb::list keys_of(const Model& model, const std::string& table) {
  const StoredKeys& keys = keys_of_table(file_of(model), table);
  nb::list all;
  for (std::size_t id = 0; id < keys.size(); ++id) all.append(to_text(keys[id]));
  return all;
}

nb::tuple infer_all(const Model& model, const nb::list& paths, const nb::dict& flags,
                    nb::handle listener) {
  const auto inputs = to_vector<Path>(paths);
  const auto options = to_options<InferOptions>(flags);
  std::vector<std::string> ids;
  std::vector<std::uint8_t> empty;
  std::vector<float> values;
  Watch(listener).run([&](const Monitor& monitor) {
    infer_rows(file_of(model), inputs, {}, options, monitor,
               [&](std::span<const InferredRow> rows) {
                 for (const InferredRow& row : rows) {
                   ids.push_back(row.id);
                   empty.push_back(row.empty ? 1 : 0);
                   values.insert(values.end(), row.values.begin(), row.values.end());
                 }
               });
  });
  nb::list id_texts;
  for (const std::string& id : ids) id_texts.append(to_text(id));
  return nb::make_tuple(id_texts, to_array(std::move(empty)), to_array(std::move(values)));
}

}  // namespace

void bind_models(nb::module_& module) {
  nb::class_<Model>(module, "Model")
      .def("__init__", [](Model* self, nb::handle path) { new (self) Model(Path(to_bytes(path))); })
      .def_prop_ro("kind", &Model::kind)
      .def_prop_ro("size", &Model::size)
      .def("account", [](const Model& model) { return to_object(model.account()); })
      .def("options",
           [](const Model& model) { return to_object(file_of(model).section("options")); })
      .def("keys", keys_of)
      .def("counts",
           [](const Model& model, const std::string& table) {
             return to_view(keys_of_table(file_of(model), table).counts().all(), nb::find(model));
           })
      .def("find", [](const Model& model, nb::handle key) { return model.find(to_bytes(key)); })
      .def("to_bytes",
           [](const Model& model) {
             const std::string_view all = file_of(model).bytes();
             return nb::bytes(all.data(), all.size());
           })
      .def("save",
           [](const Model& model, nb::handle path, nb::handle listener) {
             Watch(listener).run([&, to = to_bytes(path)](const Monitor&) { model.save(to); });
           })
      .def("export",
           [](const Model& model, nb::handle path, const std::string& format,
              const std::string& table, const nb::dict& flags, nb::handle listener) {
             const ExportOptions options{table, to_options<SearchOptions>(flags)};
             Watch(listener).run(
                 std::bind_front(&Model::export_to, &model, Path(to_bytes(path)), format, options));
           })
      .def("report",
           [](const Model& model, nb::handle path, const nb::list& inputs, const nb::dict& flags,
              nb::handle listener) {
             return Watch(listener)(std::bind_front(report_page, model, Path(to_bytes(path)),
                                                    to_vector<Path>(inputs),
                                                    to_options<ReportOptions>(flags)));
           })
      .def("infer", infer_all);
}

}  // namespace firth::python
