#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "bindings.h"
#include "firth/train.h"
#include "present/json.h"
#include "watch.h"

namespace firth::python {
namespace {

// Under a launcher, only rank 0 gets the model.
std::optional<Model> train_any(const std::string& kind, const nb::list& paths,
                               const nb::dict& flags, nb::handle listener) {
  const auto inputs = to_vector<Path>(paths);
  const ModelOptions options = to_model_options(kind, flags);
  const auto run = to_options<RunOptions>(flags);
  Watch watch(listener, !run.output.empty() || !run.checkpoint.empty());
  return watch(
      [&](const Monitor& monitor) { return train(Group::world(), inputs, options, run, monitor); });
}

std::vector<TopicModel> compare_any(const nb::list& paths, const std::vector<std::int64_t>& topics,
                                    const nb::dict& flags, nb::handle listener) {
  const auto run = to_options<RunOptions>(flags);
  Watch watch(listener, !run.output.empty() || !run.checkpoint.empty());
  return watch([&, inputs = to_vector<Path>(paths),
                options = to_options<TopicOptions>(flags)](const Monitor& monitor) {
    return compare_topics(Group::world(), inputs, topics, options, run, monitor);
  });
}

nb::object dry_run_any(const std::string& kind, const nb::list& paths, const nb::dict& flags,
                       nb::handle listener) {
  return to_object(Watch(listener)(std::bind_front(dry_run, Group::world(), to_vector<Path>(paths),
                                                   to_model_options(kind, flags),
                                                   to_options<RunOptions>(flags))));
}

std::optional<Model> resume_any(nb::handle checkpoint, std::optional<std::int64_t> sweeps,
                                const nb::dict& flags, nb::handle listener) {
  const Path path = to_bytes(checkpoint);
  const auto run = to_options<RunOptions>(flags);
  return Watch(listener, true)([&](const Monitor& monitor) {
    return sweeps ? resume_topics(Group::world(), path, *sweeps, run, monitor)
                  : resume(Group::world(), path, run, monitor);
  });
}

nb::object count_words(const nb::list& paths, nb::handle output, const nb::dict& flags,
                       std::optional<std::int64_t> threads, nb::handle listener) {
  return to_object(Watch(listener)(std::bind_front(write_vocabulary, to_vector<Path>(paths),
                                                   Path(to_bytes(output)),
                                                   to_options<TextOptions>(flags), threads)));
}

Model import_any(nb::handle input, nb::handle output, nb::handle listener) {
  return Watch(listener)(
      std::bind_front(import_vectors, Path(to_bytes(input)), Path(to_bytes(output))));
}

}  // namespace

void bind_training(nb::module_& module) {
  module.def("train", train_any);
  module.def("compare_topics", compare_any);
  module.def("dry_run", dry_run_any);
  module.def("resume", resume_any, nb::arg(), nb::arg().none(), nb::arg(), nb::arg());
  module.def("write_vocabulary", count_words, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(),
             nb::arg());
  module.def("import_vectors", import_any);
}

}  // namespace firth::python
