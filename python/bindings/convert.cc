#include "convert.h"

#include "present/json.h"

namespace firth::python {

nb::str to_text(std::string_view bytes) {
  PyObject* const text = PyUnicode_DecodeUTF8(bytes.data(), bytes.size(), "surrogateescape");
  if (text == nullptr) throw nb::python_error();
  return nb::steal<nb::str>(text);
}

std::string to_bytes(nb::handle text) {
  PyObject* const encoded = PyUnicode_AsEncodedString(text.ptr(), "utf-8", "surrogateescape");
  if (encoded == nullptr) throw nb::python_error();
  const auto bytes = nb::steal<nb::bytes>(encoded);
  return {bytes.c_str(), bytes.size()};
}

nb::object to_object(const Json& json) {
  return nb::module_::import_("json").attr("loads")(to_text(json_text(json)));
}

std::string as_keyword(const std::string& option) {
  std::string keyword = "`" + option + "`";
  std::ranges::replace(keyword, '-', '_');
  return keyword;
}

void set_options(const OptionList& options, const nb::dict& flags) {
  for (const Option& each : options) {
    if (!flags.contains(each.name.c_str())) continue;
    each.set(to_bytes(flags[each.name.c_str()]));
    if (each.on_given) each.on_given();
  }
}

ModelOptions to_model_options(const std::string& kind, const nb::dict& flags) {
  const std::vector<KindInfo> all = kinds();
  const auto found = std::ranges::find(all, kind, &KindInfo::name);
  if (found == all.end()) throw nb::value_error("there is no such kind of model");
  ModelOptions options = found->defaults;
  set_options(kind_flags(options), flags);
  return options;
}

}  // namespace firth::python
