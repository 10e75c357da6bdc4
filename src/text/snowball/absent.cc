#include "base/fail.h"
#include "text/stemmer.h"

namespace firth {

std::string stemmer_language(const std::string& /*name*/) {
  fail<OptionError>(
      "--stemmer needs Snowball's library, which this Firth was built without; install libstemmer "
      "with its header, and build again");
}

std::string stem_of(std::string_view /*word*/, const std::string& language) {
  return stemmer_language(language);
}

}  // namespace firth
