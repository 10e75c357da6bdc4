// Values between Python and the library. Keys and paths need not be UTF-8, so stray bytes travel as
// Python's surrogate escapes.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <span>
#include <string>
#include <vector>

#include "present/flags.h"
#include "present/json.h"

namespace firth::python {

namespace nb = nanobind;

nb::str to_text(std::string_view bytes);
std::string to_bytes(nb::handle text);
nb::object to_object(const Json& json);

// How messages and help name an option in Python.
std::string as_keyword(const std::string& option);

template <class String>
std::vector<String> to_vector(nb::handle texts) {
  std::vector<String> all;
  for (const nb::handle text : texts) all.emplace_back(to_bytes(text));
  return all;
}

// `flags` maps the flags' names to their values as text. Those of other lists are passed over.
void set_options(const OptionList& options, const nb::dict& flags);

inline OptionList options_of(InputOptions& options) { return input_options(options); }
inline OptionList options_of(TextOptions& options) { return text_options(options); }

template <class Options>
Options to_options(const nb::dict& flags) {
  if constexpr (std::is_base_of_v<StartOptions, Options>) {  // Those of a kind of model.
    ModelOptions options = Options();
    set_options(kind_flags(options), flags);
    return std::get<Options>(options);
  } else {
    Options options;
    set_options(options_of(options), flags);
    return options;
  }
}

// Throws if there is no such kind.
ModelOptions to_model_options(const std::string& kind, const nb::dict& flags);

template <class Texts>
nb::list to_list(const Texts& texts) {
  nb::list all;
  for (const std::string_view text : texts) all.append(to_text(text));
  return all;
}

// A flat, read-only NumPy array that keeps `owner` alive.
template <class T>
nb::object to_view(std::span<const T> values, nb::handle owner) {
  return nb::cast(nb::ndarray<nb::numpy, const T>(values.data(), {values.size()}, owner));
}

// A flat NumPy array that owns the values.
template <class T>
nb::object to_array(std::vector<T> values) {
  auto* const owned = new std::vector<T>(std::move(values));  // NOLINT(*-owning-memory)
  const nb::capsule owner(owned, [](void* vector) noexcept {
    delete static_cast<std::vector<T>*>(vector);  // NOLINT(*-owning-memory)
  });
  return nb::cast(nb::ndarray<nb::numpy, T>(owned->data(), {owned->size()}, owner));
}

}  // namespace firth::python
