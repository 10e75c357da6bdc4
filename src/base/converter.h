// One step on the way from a file's bytes to UTF-8 text: unpacking, or decoding.
#pragma once

#include <span>
#include <string_view>

namespace firth {

class Converter {
 public:
  Converter() = default;
  Converter(const Converter&) = delete;
  Converter& operator=(const Converter&) = delete;
  virtual ~Converter() = default;

  // Converts some bytes, and moves `from` and `to` past those that it has used. `last` says that
  // nothing follows `from`, which is empty only then. True once all has been written.
  virtual bool convert(std::string_view& from, std::span<char>& to, bool last) = 0;
};

}  // namespace firth
