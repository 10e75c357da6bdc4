#include "base/vocabulary.h"

#include "base/fail.h"

namespace firth {

Id Vocabulary::add(std::string_view key, std::uint64_t count) {
  const Id id = keys.add(key);
  counts.resize(keys.size());
  if (__builtin_add_overflow(counts[id], count, &counts[id])) {
    fail<DataError>("the count of {} does not fit in 64 bits", excerpt(key));
  }
  return id;
}

}  // namespace firth
