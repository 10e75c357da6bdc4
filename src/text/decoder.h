// Text in any encoding that ICU knows, as UTF-8.
#pragma once

#include <memory>
#include <string>

#include "base/converter.h"

namespace firth {

// For a text that begins with `start`. A byte order mark goes before the name, and is kept. Null if
// the text is UTF-8, as it is if neither says otherwise. Bytes that the encoding lacks become 0xFF,
// so that readers count them as they do any byte that is not UTF-8.
std::unique_ptr<Converter> decoder_for(std::string_view start, const std::string& encoding);

}  // namespace firth
