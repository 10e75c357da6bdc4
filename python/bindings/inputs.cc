// Options, and what the package needs in order to hand over data that is in memory.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <map>

#include "bindings.h"
#include "formats/edge_list.h"
#include "formats/events.h"
#include "formats/table_chunks.h"
#include "io/lent_file.h"
#include "vocab/stop_words.h"

namespace firth::python {
namespace {

template <class Options>
nb::list describe(const nb::dict& flags) {
  Options options;
  const OptionList list = options_of(options);
  set_options(list, flags);
  nb::list described;
  for (const Option& each : list) {
    const bool is_switch = each.type == Option::Type::kSwitch;
    described.append(nb::make_tuple(each.name, is_switch ? "" : each.placeholder,
                                    is_switch ? to_text("") : to_text(each.get()), each.help));
  }
  return described;
}

nb::list describe_options(const std::string& list, const nb::dict& flags) {
  static const std::map<std::string, nb::list (*)(const nb::dict&)> kLists = {
      {"words", describe<WordOptions>},    {"docs", describe<DocOptions>},
      {"graph", describe<GraphOptions>},   {"items", describe<ItemOptions>},
      {"topics", describe<TopicOptions>},  {"run", describe<RunOptions>},
      {"text", describe<TextOptions>},     {"infer", describe<InferOptions>},
      {"search", describe<SearchOptions>}, {"report", describe<ReportOptions>}};
  return kLists.at(list)(flags);
}

Positions find_columns(const std::string& content, const nb::list& names, const nb::dict& flags) {
  CsvRow header;
  for (const nb::handle name : names) header.add(to_bytes(name));
  if (content == "edges") {
    const auto found = named_columns(header);
    if (!found) return {};
    const bool weighs =
        found->weight < header.size() && (to_options<GraphOptions>(flags).weighted ||
                                          column_name(header[found->weight]) == "weight");
    return {found->from, found->to, weighs ? std::optional(found->weight) : std::nullopt};
  }
  ReportOptions reading;
  if (content != "events") set_options(options_of(reading), flags);
  return choose_columns(header,
                        content == "events" ? event_columns(to_options<ItemOptions>(flags))
                                            : doc_columns(reading, reading.by),
                        "<" + content + ">");
}

struct Loan {
  Loan(int descriptor, const std::string& content) : file(std::in_place, descriptor, content) {}

  std::optional<LentFile> file;
};

}  // namespace

void bind_inputs(nb::module_& module) {
  module.def("options", describe_options);
  module.def("stop_words", [] {
    const KeyTable words = load_stop_words("english", Tokenizer::kWords, {});
    nb::list all;
    for (Id id = 0; id < words.size(); ++id) all.append(to_text(words[id]));
    return all;
  });
  module.def("find_columns", find_columns);
  nb::class_<Loan>(module, "Loan")
      .def(nb::init<int, const std::string&>())
      .def_prop_ro("path", [](const Loan& loan) { return loan.file.value().path().string(); })
      .def("close", [](Loan& loan) { loan.file.reset(); });
}

}  // namespace firth::python
