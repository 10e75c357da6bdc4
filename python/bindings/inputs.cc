// Options, and what the package needs in order to hand over data that is in memory.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <map>

#include "bindings.h"
#include "firth/train.h"
#include "present/arrays.h"
#include "present/memory_inputs.h"
#include "watch.h"

namespace firth::python {
namespace {

nb::list describe(const OptionList& list) {
  nb::list described;
  for (const Option& each : list) {
    const bool is_switch = each.type == Option::Type::kSwitch;
    described.append(nb::make_tuple(each.name, is_switch ? "" : each.placeholder,
                                    is_switch ? to_text("") : to_text(each.get()),
                                    MarkedMessage::of_wording(each.help).spelled(as_keyword)));
  }
  return described;
}

template <class Options>
nb::list describe_list(const nb::dict& flags) {
  auto options = to_options<Options>(flags);
  return describe(options_of(options));
}

// `list` names a kind of model, or one of the other lists.
nb::list describe_options(const std::string& list, const nb::dict& flags) {
  static const std::map<std::string, nb::list (*)(const nb::dict&)> kLists = {
      {"run", describe_list<RunOptions>},         {"reading", describe_list<InputOptions>},
      {"text", describe_list<TextOptions>},       {"infer", describe_list<InferOptions>},
      {"predict", describe_list<PredictOptions>}, {"recommend", describe_list<RecommendOptions>},
      {"search", describe_list<SearchOptions>},   {"report", describe_list<ReportOptions>}};
  if (PredictOptions options; list == "score") {
    const OptionList all = choice_of_labels(options) + OptionList{threads_option(options.threads)} +
                           input_options(options) + label_options(options);
    set_options(all, flags);
    return describe(all);
  }
  if (kLists.contains(list)) return kLists.at(list)(flags);
  ModelOptions options = to_model_options(list, flags);
  return describe(kind_flags(options));
}

// What each kind of model reads, by the kind's name.
nb::dict input_types() {
  constexpr std::array kNames = {"texts", "texts or counts", "events", "edges", "labelled texts"};
  nb::dict types;
  for (const KindInfo& kind : kinds())
    types[to_text(kind.name)] = kNames[static_cast<std::size_t>(kind.input)];
  return types;
}

ColumnPositions find_columns(const std::string& content, const nb::list& columns,
                             const nb::dict& flags) {
  const auto names = to_vector<std::string>(columns);
  if (content == "edges") return find_graph_columns(names, to_options<GraphOptions>(flags));
  if (content == "events") return find_event_columns(names, to_options<ItemOptions>(flags));
  if (content == "labelled texts")
    return find_labelled_columns(names, to_options<ReportOptions>(flags));
  return find_text_columns(names, to_options<ReportOptions>(flags),
                           to_options<TopicOptions>(flags).covariates);
}

struct LentFile {
  LentFile(int descriptor, const std::string& content) : path(lend_file(descriptor, content)) {}
  std::shared_ptr<const Path> path;
};

}  // namespace

void bind_inputs(nb::module_& module) {
  module.def("options", describe_options);
  module.def("input_types", input_types);
  module.def("stop_words", [] { return to_list(english_stop_words()); });
  module.def("load_copy", [](nb::handle path) {
    const Interruption signals(check_signals);
    return load_copy(to_bytes(path));
  });
  module.def("find_columns", find_columns);
  nb::class_<LentFile>(module, "LentFile")
      .def(nb::init<int, const std::string&>())
      .def_prop_ro("path",
                   [](const LentFile& file) { return file.path ? file.path->string() : ""; })
      .def("close", [](LentFile& file) { file.path.reset(); });
}

}  // namespace firth::python
